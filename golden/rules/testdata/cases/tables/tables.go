// Package tables has rules that read constant lists.
package tables

type Sample struct{ Name string }

// spoil overwrites the list that it is given.
func spoil(list []string) int {
	clear(list)
	return 0
}

func same(s *string) *string { return s }
