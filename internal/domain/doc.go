// Package domain holds the records that the rules speak of, and what follows from them alone.
// It has no storage and no clock. The rules themselves are in the packages beneath it.
package domain
