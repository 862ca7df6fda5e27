package ui

// Runs splits a sorted list wherever a key changes, for drawing under headings.
func Runs[T any, K comparable](list []T, key func(*T) K) (runs [][]T) {
	start := 0
	for i := range list {
		if i+1 == len(list) || key(&list[i+1]) != key(&list[i]) {
			runs, start = append(runs, list[start:i+1]), i+1
		}
	}
	return runs
}
