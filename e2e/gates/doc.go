// Package gates tests codes, passes and keypads from the dashboard to a fake gate.
package gates
