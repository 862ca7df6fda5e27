package api

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"slices"
	"strings"

	"hasp/internal/base/crypt"
	"hasp/internal/base/text"
	"hasp/internal/deliver/keys"
	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/locksmith"
)

const envelopePurpose = "key envelope" // published: apps derive the same key from it

// serverExpiry tells an app to drop a kept key at its access_expires_at.
const serverExpiry = "server_expiry"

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
	var only keys.Filter
	if c.bearer.Kind == apitoken.Staff {
		unit, _ := q.identifier("unit")
		zone, _ := q.identifier("zone")
		only = keys.Filter{Unit: strings.ToUpper(unit), Zone: strings.ToUpper(zone), Decision: unitFilter(q)}
	}
	var err error
	if only.Location, err = q.location(); err != nil && c.bearer.Kind == apitoken.Staff { // a tenant's keys take no filter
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

	// Every envelope has a fresh nonce, so the tag is taken from a first writing, with the keys in the clear.
	// That also meets any key which cannot be read before the reply has begun.
	sum := sha256.New()
	tagged := accessWriter{jsonWriter{w: sum}, a.Locksmith, func(key []byte) string { return string(key) }}
	tagged.raw(c.token)
	tagged.data(rings)

	r := ok("Access listed.", nil)
	r.Meta.Warnings, r.etag = q.warnings, etagOf(string(sum.Sum(nil)))
	box := crypt.TokenBox(c.token, envelopePurpose)
	r.streamData = func(w io.Writer) error {
		sealed := accessWriter{jsonWriter{w: w}, a.Locksmith, func(key []byte) string { return base64.StdEncoding.EncodeToString(box.Seal(key)) }}
		sealed.data(rings)
		return sealed.err
	}
	return r, tagged.err
}

// accessWriter writes a person's keys a unit at a time, since staff may have tens of thousands.
type accessWriter struct {
	jsonWriter
	locks locksmith.Locksmith
	wrap  func(key []byte) string
}

func (w *accessWriter) data(rings []keyring.Ring) {
	timezone := "UTC"
	if len(rings) > 0 {
		timezone = rings[0].Location.Policy.Zone.String()
	}
	w.value(`{"timezone":`, timezone)
	w.raw(`,"units":[`)
	points, comma := []entryPointData{}, ""
	for i := range rings {
		ring := &rings[i]
		here := site{ring.Location.ULID, ring.Location.Policy.Zone.String()}
		for n := 0; n < len(ring.Units) && w.err == nil; n++ {
			w.value(comma, w.unit(ring, here, &ring.Units[n]))
			comma = ","
		}
		for _, gate := range ring.Gates {
			if gate.Held() {
				points = append(points, w.entryPoint(here, gate))
			}
		}
	}
	w.value(`],"zones":[],"entry_points":`, points) // each entry point lists its own zones
	w.raw("}")
}

func (w *accessWriter) key(lock domain.Lock) *string {
	if lock.ID == 0 { // a gate with only a keypad
		return nil
	}
	plain, err := w.locks.Key(lock)
	w.err = cmp.Or(w.err, err)
	return new(w.wrap(plain))
}

func (w *accessWriter) unit(ring *keyring.Ring, here site, u *keyring.UnitKey) *accessUnit {
	unit := accessUnit{
		UnitID: u.Unit.ULID, UnitName: u.Unit.Name, site: here, outcomeData: outcomeOf(u.Unit.Decision.Outcome),
		EvaluatedAt: instant(u.Unit.EvaluatedAt), OfflineAccessMode: serverExpiry, AccessExpiresAt: instant(u.ExpiresAt), Bundles: []bundleData{},
	}
	if at := slices.IndexFunc(ring.Zones, func(z domain.Zone) bool { return z.ID == u.Unit.ZoneID }); at >= 0 {
		unit.AccessHours = hoursOf(ring.Zones[at])
	}
	if lock := u.Lock; u.Held() {
		unit.Bundles = []bundleData{{ID: lock.ULID, DisplayName: u.Unit.Name, Lock: lockData{lock.ULID, lock.Name, lock.Serial, w.key(lock)}}}
	}
	return &unit
}

func (w *accessWriter) entryPoint(here site, gate keyring.GateKey) entryPointData {
	point := entryPointData{
		lockData: lockData{gate.EntryPoint.ULID, gate.EntryPoint.Name, gate.Lock.Serial, w.key(gate.Lock)},
		Type:     gate.EntryPoint.Type, site: here, AccessExpiresAt: instant(gate.ExpiresAt), Zones: []zoneData{},
		OfflineAccessMode: serverExpiry, AccessHours: hoursOf(gate.Zones...),
	}
	for _, z := range gate.Zones {
		point.Zones = append(point.Zones, zoneData{z.ULID, z.Name, z.Name, text.OrNil(z.AccessStart), text.OrNil(z.AccessEnd)})
	}
	return point
}
