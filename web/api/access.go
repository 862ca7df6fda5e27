package api

import (
	"encoding/base64"
	"encoding/json"
	"slices"

	"hasp/internal/base/crypt"
	"hasp/internal/deliver/keys"
	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/identity/apitoken"
)

const envelopePurpose = "key envelope" // published: apps derive the same key from it

// serverExpiry tells an app to drop a kept key at its access_expires_at.
const serverExpiry = "server_expiry"

type accessData struct {
	Timezone    string           `json:"timezone"`
	Units       []accessUnit     `json:"units"`
	Zones       []zoneData       `json:"zones"` // always empty: each entry point lists its own
	EntryPoints []entryPointData `json:"entry_points"`
}

// site says where a unit or gate is, since one person's keys can span timezones.
type site struct {
	LocationID string `json:"location_id"`
	Timezone   string `json:"timezone"`
}

type accessUnit struct {
	UnitID   string `json:"unit_id"`
	UnitName string `json:"unit_name"`
	site
	outcomeData
	EvaluatedAt       *string      `json:"evaluated_at"`
	OfflineAccessMode string       `json:"offline_access_mode"`
	AccessExpiresAt   *string      `json:"access_expires_at"`
	AccessHours       *hoursData   `json:"access_hours"`
	Bundles           []bundleData `json:"bundles"`
}

type bundleData struct {
	ID          string   `json:"id"`
	DisplayName string   `json:"display_name"`
	Lock        lockData `json:"lock"`
	ClosedAt    *string  `json:"closed_at"` // always null: Hasp does not hear from locks
}

type lockData struct {
	ID           string  `json:"id"`
	Name         string  `json:"name"`
	SerialNumber string  `json:"serial_number"`
	Key          *string `json:"key"`
}

type entryPointData struct {
	lockData
	Type domain.EntryPointType `json:"type"`
	site
	outcomeData                   // always null: only units have a state
	OfflineAccessMode  string     `json:"offline_access_mode"`
	AccessExpiresAt    *string    `json:"access_expires_at"`
	AccessHours        *hoursData `json:"access_hours"`
	IsRemotelyOpenable bool       `json:"is_remotely_openable"`
	Zones              []zoneData `json:"zones"`
}

type zoneData struct {
	ID              string  `json:"id"`
	Name            string  `json:"name"`
	DisplayName     string  `json:"display_name"`
	AccessStartTime *string `json:"access_start_time"`
	AccessEndTime   *string `json:"access_end_time"`
}

func (a *api) fetchKeys(c *call) (reply, error) {
	q := c.query()
	only, err := q.location()
	if err != nil && c.bearer.Kind == apitoken.Staff { // a tenant's keys take no filter
		return reply{}, err
	}
	rings, err := keys.Of(c.Context(), a.DB, c.bearer, only)
	if err != nil {
		return reply{}, err
	}
	for _, record := range c.bearer.Records {
		a.Portal.NoteApp(record.ID)
	}
	if q.hopeless {
		rings = nil
	}
	data, slots := accessDataOf(rings)
	for _, slot := range slots {
		plain, err := a.Locksmith.Key(slot.lock)
		if err != nil {
			return reply{}, err
		}
		*slot.key = string(plain)
	}

	// Every envelope has a fresh nonce, so the tag is taken while the keys are still in the clear.
	content, err := json.Marshal(data)
	r := ok("Access listed.", data)
	r.Meta.Warnings = q.warnings
	r.etag = etagOf(c.token + string(content))
	box := crypt.TokenBox(c.token, envelopePurpose)
	for _, slot := range slots {
		*slot.key = base64.StdEncoding.EncodeToString(box.Seal([]byte(*slot.key)))
	}
	return r, err
}

// keySlot is a place in a reply where a lock's key belongs.
type keySlot struct {
	lock domain.Lock
	key  *string
}

func accessDataOf(rings []keyring.Ring) (accessData, []keySlot) {
	data := accessData{Timezone: "UTC", Units: []accessUnit{}, Zones: []zoneData{}, EntryPoints: []entryPointData{}}
	if len(rings) > 0 {
		data.Timezone = rings[0].Location.Policy.Zone.String()
	}
	var slots []keySlot
	slotFor := func(lock domain.Lock) *string {
		if lock.ID == 0 { // a gate with only a keypad
			return nil
		}
		slots = append(slots, keySlot{lock, new(string)})
		return slots[len(slots)-1].key
	}
	for _, ring := range rings {
		here := site{ring.Location.ULID, ring.Location.Policy.Zone.String()}
		for _, u := range ring.Units {
			unit := accessUnit{
				UnitID: u.Unit.ULID, UnitName: u.Unit.Name, site: here, outcomeData: outcomeOf(u.Unit.Decision.Outcome),
				EvaluatedAt: instant(u.Unit.EvaluatedAt), OfflineAccessMode: serverExpiry, AccessExpiresAt: instant(u.ExpiresAt), Bundles: []bundleData{},
			}
			if at := slices.IndexFunc(ring.Zones, func(z domain.Zone) bool { return z.ID == u.Unit.ZoneID }); at >= 0 {
				unit.AccessHours = hoursOf(ring.Zones[at])
			}
			if lock := u.Lock; u.Held() {
				unit.Bundles = []bundleData{{ID: lock.ULID, DisplayName: u.Unit.Name, Lock: lockData{lock.ULID, lock.Name, lock.Serial, slotFor(lock)}}}
			}
			data.Units = append(data.Units, unit)
		}
		for _, gate := range ring.Gates {
			if !gate.Held() {
				continue
			}
			point := entryPointData{
				lockData: lockData{gate.EntryPoint.ULID, gate.EntryPoint.Name, gate.Lock.Serial, slotFor(gate.Lock)},
				Type:     gate.EntryPoint.Type, site: here, AccessExpiresAt: instant(gate.ExpiresAt), Zones: []zoneData{},
				OfflineAccessMode: serverExpiry, AccessHours: hoursOf(gate.Zones...),
			}
			for _, z := range gate.Zones {
				point.Zones = append(point.Zones, zoneData{z.ULID, z.Name, z.Name, orNull(z.AccessStart), orNull(z.AccessEnd)})
			}
			data.EntryPoints = append(data.EntryPoints, point)
		}
	}
	return data, slots
}
