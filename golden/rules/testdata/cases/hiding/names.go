// Package hiding declares the names that generated code would like to use.
package hiding

type (
	int64 struct{}
	error struct{}
	Text  = string
)

var strings, slices, utf8, rulegen, exact, time, ok, err, sum, lets, evaluateTags, tagsLabels int

const append, min, uint64 = 1, 2, 3

func max(a, b int) int { return 42 }
