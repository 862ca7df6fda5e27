package dashboard

import (
	"encoding/base64"
	"fmt"
	"net/url"

	"hasp/internal/base/outbound"
	"hasp/views/ui"
)

// serveSettings is serveForm for a vendor's settings, drawn by ui.SettingsFields. No secret is ever sent back.
// One that was typed into a refused form returns sealed, for this session and address alone, and need not be typed again.
func (v *visit) serveSettings(fields outbound.Fields, saved outbound.Settings, view formView, submit func(*form, outbound.Settings) error) error {
	initial := url.Values{}
	for key, value := range fields.Complete(saved) {
		initial.Set(key, value)
	}
	for _, field := range fields {
		if field.Secret {
			initial.Del(field.Key)
		}
	}
	box := v.d.Key.Box(fmt.Sprint("typed settings ", v.session.Session.ID, " ", v.r.URL))
	return v.serveForm(initial, view, func(f *form) error {
		typed := outbound.Settings{}
		for _, field := range fields {
			if typed[field.Key] = f.Get(field.Key); !field.Secret {
				continue
			}
			if sealed, err := base64.RawURLEncoding.DecodeString(f.Get(ui.HeldField(field.Key))); err == nil && f.text(field.Key) == "" {
				held, _ := box.Open(sealed) // with none, or a damaged one, the field stays blank
				typed[field.Key] = string(held)
			}
			f.Del(field.Key)
			f.Del(ui.HeldField(field.Key))
			if typed[field.Key] != "" {
				f.Set(ui.HeldField(field.Key), base64.RawURLEncoding.EncodeToString(box.Seal([]byte(typed[field.Key]))))
			}
		}
		return submit(f, typed)
	})
}
