package domain

import (
	"strconv"
	"time"

	"hasp/internal/base/outbound"
)

// KeepCalls is how long the call log goes back.
const KeepCalls = 3 * 24 * time.Hour

// Call is one attempt at one request to another system.
type Call = outbound.Call

// CallLog names the part of the call log that is about one thing, such as a sync run or a keypad.
type CallLog string

// CallLogOf returns the log of the record of that kind and id.
func CallLogOf[T any](kind string, id ID[T]) CallLog {
	return CallLog(kind + ":" + strconv.FormatInt(int64(id), 10))
}
