package store

import (
	"database/sql/driver"
)

// updateChanged writes the columns of one row whose values differ. Naming a column in an
// UPDATE rewrites every index that it is in, and a unit is in many.
func (tx *Tx) updateChanged(table string, id int64, cols columns, before, after []any) error {
	var changed columns
	var args []any
	adapt(before)
	for i, value := range adapt(after) {
		was, err := driver.DefaultParameterConverter.ConvertValue(before[i])
		if err != nil {
			return err
		}
		is, err := driver.DefaultParameterConverter.ConvertValue(value)
		if err != nil {
			return err
		}
		if was != is {
			changed, args = append(changed, cols[i]), append(args, is)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return tx.exec(changed.updateIn(table), append(args, id)...)
}
