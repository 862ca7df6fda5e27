// Package bench measures Hasp against its speed targets. "make bench" runs it, and docs/performance.md gives the method.
package bench
