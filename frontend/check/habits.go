package check

import (
	"fmt"
	"strings"
)

// listHabits maps the name of another language's list function to the same operation in rules. In
// each value, %[1]s stands for the list.
var listHabits = map[string]string{}

func init() {
	for names, ours := range map[string]string{
		"filter where":       "[x for x in %[1]s if condition]",
		"map":                "[value for x in %[1]s]",
		"exists some any":    "any(condition for x in %[1]s)",
		"every all":          "all(condition for x in %[1]s)",
		"none":               "not any(condition for x in %[1]s)",
		"one exists_one":     "count(condition for x in %[1]s) == 1",
		"find":               "[x for x in %[1]s if condition][0]",
		"reduce sum":         "sum(value for x in %[1]s), or min, max or count",
		"includes contains":  "x in %[1]s",
		"concat push append": "%[1]s + [x]",
		"first":              "%[1]s[0]",
		"last":               "%[1]s[len(%[1]s) - 1]",
		"join":               `strings.Join(%[1]s, ", "), with import "strings" at the top of the file`,
		"indexof findindex":  `slices.Index(%[1]s, x), with import "slices" at the top of the file`,
		"isempty empty":      "len(%[1]s) == 0",
	} {
		for name := range strings.FieldsSeq(names) {
			listHabits[name] = ours
		}
	}
}

// listHint returns a hint on how to write another language's function name, applied to list, in
// rules. It returns "" for an unknown name.
func listHint(name, list string) string {
	if ours, ok := listHabits[strings.ToLower(name)]; ok {
		return "write " + fmt.Sprintf(ours, list)
	}
	return ""
}
