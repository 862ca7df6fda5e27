package domain

// Page picks a run of rows from a list. Number starts at 1.
type Page struct{ Number, Size int }
