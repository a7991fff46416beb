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
		"filter where":                          "[x for x in %[1]s if condition]",
		"map":                                   "[value for x in %[1]s]",
		"exists some any":                       "any(condition for x in %[1]s)",
		"every all":                             "all(condition for x in %[1]s)",
		"none":                                  "not any(condition for x in %[1]s)",
		"one exists_one":                        "count(condition for x in %[1]s) == 1",
		"find":                                  "first([x for x in %[1]s if condition])",
		"sum":                                   "sum(value for x in %[1]s)",
		"reduce fold aggregate scan":            "sum(value for x in %[1]s), or min, max or count; for any other step, last([total + x for x in %[1]s with total = 0])",
		"sumif sumifs":                          "sum(x.amount for x in %[1]s if condition)",
		"countif countifs":                      "count(condition for x in %[1]s)",
		"averageif averageifs":                  "sum(x.amount for x in %[1]s if condition) / count(condition for x in %[1]s)",
		"maxifs minifs":                         "max(x.amount for x in %[1]s if condition), or min",
		"sumproduct":                            "sum(x.price * x.quantity for x in %[1]s)",
		"vlookup xlookup hlookup":               "first([x.value for x in %[1]s if x.key == key])",
		"sort sorted tosorted":                  "sort(%[1]s), or [x for x in %[1]s order by key]",
		"sortby orderby sort_by":                "[x for x in %[1]s order by key], with desc after a key for the greatest first",
		"maxby minby large small":               "first([x for x in %[1]s order by key desc]), or without desc for the least",
		"groupby group_by partition":            "{x for x in %[1]s group by key}",
		"tomap keyby frompairs fromentries":     "{key: value for x in %[1]s}",
		"flatmap flatten flat unnest":           "[y for x in %[1]s for y in x]",
		"distinct unique uniq dedupe":           "distinct(%[1]s)",
		"reverse reversed toreversed":           "reverse(%[1]s)",
		"take limit top head":                   "take(%[1]s, n)",
		"slice sublist skip drop":               "%[1]s[a..<b], which leaves b out",
		"findlast":                              "last([x for x in %[1]s if condition])",
		"includes contains":                     "x in %[1]s",
		"concat push append":                    "%[1]s + [x]",
		"first":                                 "first(%[1]s)",
		"last":                                  "last(%[1]s)",
		"join textjoin string_agg group_concat": `join(%[1]s, ", ")`,
		"indexof findindex":                     `slices.Index(%[1]s, x), with import "slices" at the top of the file`,
		"left":                                  "%[1]s[0..<n], of text or a list",
		"right":                                 "%[1]s[len(%[1]s) - n..<len(%[1]s)], of text or a list",
		"isempty empty":                         "len(%[1]s) == 0",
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
