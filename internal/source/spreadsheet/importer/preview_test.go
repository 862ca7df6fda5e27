package importer_test

import (
	"testing"

	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/store"
)

func TestAPreviewOfNewHardwareNeedsNoWriterAndMatchesItsImport(t *testing.T) {
	s := newSite(t)
	for _, file := range []string{"Unit,Zone,Lock Serial\nB1,Annex,L1\nB2,Annex,L2\nB3,Yard,\n", rentRoll(1100)} {
		var preview *importer.Preview
		s.Must(s.DB.Write(t.Context(), func(tx *store.Tx) (err error) {
			if err := tx.LockLocation(s.location.ID); err != nil {
				return err
			}
			preview, err = s.Imports.Preview(t.Context(), s.actor, s.request(file))
			return err
		}))
		done, err := s.Imports.Import(t.Context(), s.actor, s.request(file), importer.Confirmation{Digest: preview.Digest})
		s.Must(err)
		if done.Totals != preview.Totals || done.Totals.NewLocks == 0 {
			t.Errorf("the preview said %+v, and the import %+v", preview.Totals, done.Totals)
		}
	}
}
