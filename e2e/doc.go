// Package e2e holds whole journeys through a real server, one file for each subject.
package e2e
