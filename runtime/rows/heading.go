package rows

import (
	"strconv"
	"strings"
)

// A step is one field, index or map key of a heading.
type step struct {
	key     string
	isIndex bool // key is a number in brackets that could be the index of a list
}

// stepsOf splits a heading such as items[0].tags["a.b"] into its steps. What is in brackets is one
// step, even if it has dots. Quotes around it are left out.
func stepsOf(heading string) (steps []step) {
	for heading != "" {
		names, rest, _ := strings.Cut(heading, "[")
		for name := range strings.FieldsFuncSeq(names, func(c rune) bool { return strings.ContainsRune(`.]"`, c) }) {
			steps = append(steps, step{key: strings.TrimSpace(name)})
		}
		var key string
		if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
			if key, after, closed := strings.Cut(rest[1:], rest[:1]); closed {
				steps = append(steps, step{key: key})
				heading = strings.TrimSpace(after)
				continue
			}
		}
		key, heading, _ = strings.Cut(rest, "]")
		if key = strings.TrimSpace(key); key != "" {
			index, _ := strconv.Atoi(key)
			steps = append(steps, step{key, key == strconv.Itoa(index) && 0 <= index && index < maxElements})
		}
	}
	return steps
}
