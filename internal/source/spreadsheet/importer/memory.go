package importer

import (
	"runtime/debug"
	"sync"

	"hasp/internal/source/spreadsheet/rentroll"
)

const (
	manyRows = 10_000

	// The heap may otherwise grow to twice what is in use, and a large file's plan is most of that.
	thriftyGCPercent = 10
)

// thrift counts the large files in hand, since the collector's setting is the whole process's.
var thrift struct {
	sync.Mutex
	files, usualPercent int
}

// spareMemory has garbage collected sooner while a large file is worked on, until done is called.
func spareMemory(roll *rentroll.Roll) (done func()) {
	if len(roll.Rows) < manyRows {
		return func() {}
	}
	thrift.Lock()
	defer thrift.Unlock()
	if thrift.files++; thrift.files == 1 {
		thrift.usualPercent = debug.SetGCPercent(thriftyGCPercent)
	}
	return func() {
		thrift.Lock()
		defer thrift.Unlock()
		if thrift.files--; thrift.files == 0 {
			debug.SetGCPercent(thrift.usualPercent)
		}
	}
}
