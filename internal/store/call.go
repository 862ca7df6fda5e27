package store

import "hasp/internal/domain"

var callTable = tableOf("calls", func(c *domain.Call) row {
	return row{
		{"endpoint", &c.Endpoint}, {"parameters", &c.Params}, {"attempt", &c.Attempt}, {"started_at", &c.Started},
		{"duration_ns", (*int64)(&c.Duration)}, {"status", &c.Status}, {"error", &c.Error}, {"excerpt", &c.Excerpt},
	}
})

// InsertCalls adds to a call log.
func (tx *Tx) InsertCalls(log domain.CallLog, calls []domain.Call) error {
	for i := range calls {
		if err := callTable.insert(tx, &calls[i], field{"log", log}); err != nil {
			return err
		}
	}
	return nil
}

// Calls returns a page of a log, in order.
func (tx *Tx) Calls(log domain.CallLog, page domain.Page) ([]domain.Call, error) {
	return tx.calls(log, "", page)
}

// LatestCalls returns a page of a log, newest first.
func (tx *Tx) LatestCalls(log domain.CallLog, page domain.Page) ([]domain.Call, error) {
	return tx.calls(log, " DESC", page)
}

func (tx *Tx) calls(log domain.CallLog, direction string, page domain.Page) ([]domain.Call, error) {
	c := new(conditions).add("a.log = ?", log)
	query := callTable.selectAs("a") + c.where() + ` ORDER BY a.id` + direction + c.limit(page)
	return list(tx, callTable.fields, query, c.args...)
}

// CountCalls returns the length of a log.
func (tx *Tx) CountCalls(log domain.CallLog) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM calls WHERE log = $1`, log)
}
