package dashboard

import (
	"io"
	"time"

	"hasp/internal/domain"
	"hasp/internal/source/spreadsheet/sheet"
)

const activityBatch = 1000

var activityHeadings = []sheet.Heading{
	{Name: "time", Width: 20}, {Name: "timezone", Width: 20}, {Name: "location", Width: 20}, {Name: "person", Width: 20},
	{Name: "via", Width: 12}, {Name: "topic", Width: 12}, {Name: "summary", Width: 60}, {Name: "note", Width: 60},
}

// exportActivity reads in batches, so that no read stays open while a slow client takes the file.
func (d *Dashboard) exportActivity(v *visit) error {
	format, err := v.sheetFormat()
	if err != nil {
		return err
	}
	q, err := v.activityQuery()
	if err != nil {
		return err
	}
	q.Before, q.Size = 0, activityBatch
	log, err := d.Activity.List(v.ctx, v.actor, q)
	if err != nil {
		return err
	}
	rows := func(put func([]sheet.Cell) error) error {
		for {
			for _, entry := range log.Entries {
				if err := put(activityCells(entry)); err != nil {
					return err
				}
			}
			if q.Before = log.Older; q.Before == 0 {
				return nil
			}
			if log, err = d.Activity.List(v.ctx, v.actor, q); err != nil {
				return err
			}
		}
	}
	v.download("activity."+string(format), format, func(w io.Writer) error { return sheet.Write(w, format, activityHeadings, rows) })
	return nil
}

func activityCells(e domain.ListedActivity) []sheet.Cell {
	return []sheet.Cell{
		{Text: e.At.In(e.Zone).Format(time.DateTime)}, {Text: e.Zone.String()}, {Text: e.LocationName}, {Text: e.Author.Name},
		{Text: string(e.Author.Via)}, {Text: string(e.Topic)}, {Text: e.Summary}, {Text: e.Note},
	}
}
