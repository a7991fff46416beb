package index

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
)

// Summary returns lines of English that say what is indexed and how, for `rulegen inspect` and for
// comments in the output.
func (x *Index) Summary() []string {
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }

	tests, filed := make([]int, len(x.Keys)), make([]int, len(x.Keys))
	var always []int
	for _, conjunction := range x.Conjunctions {
		for _, test := range conjunction.Tests {
			tests[test.Key]++
		}
		if len(conjunction.Tests)+len(conjunction.Needs) == 0 {
			always = append(always, conjunction.Rule)
		}
	}
	for _, group := range x.Groups {
		if group.Key != NoKey {
			filed[group.Key] = len(group.Buckets)
		}
	}
	for i, key := range x.Keys {
		line := fmt.Sprintf("%s: %s, %s", Describe(key.Source), ir.Counted(tests[i], "test"), key.method())
		if filed[i] > 0 {
			line += "; picks one of " + ir.Counted(filed[i], "list") + " of rules"
		}
		say("  - %s", line)
	}
	for _, scan := range x.Scans {
		line := "one pass for " + ir.Counted(len(scan.Literals), "literal")
		if scan.Set != nil {
			line = "a regex set of " + ir.Counted(len(scan.Literals), "pattern")
		}
		say("  - %s: %s", Describe(scan.Source), line)
	}

	decided, changes := 0, 0
	for _, rule := range x.Rules {
		if rule.Decided {
			decided++
		}
		if rule.Changes {
			changes++
		}
	}
	say("")
	say("The tables decide %d of %s.", decided, ir.Counted(len(x.Rules), "condition"))
	if decided < len(x.Rules) {
		say("The others are evaluated when the tables select them.")
	}
	if len(always) > 0 {
		say("Always tried, because no indexed test comes first in the condition: %s.", ir.Counted(len(always), "rule"))
	}
	if changes > 0 {
		say("The facts are read again after %s that may call Go, compute a let, or be the first to read a guarded fact.", ir.Counted(changes, "rule"))
	}
	return lines
}

func (x *Index) String() string { return strings.Join(x.Summary(), "\n") }

func (k *Key) method() string {
	switch k.Method {
	case Offset:
		return fmt.Sprintf("%d classes by subtraction", k.Classes)
	case Rank, Bounds:
		return fmt.Sprintf("%d classes by binary search", k.Classes)
	case Words:
		return ir.Counted(len(k.Strings), "word") + " in a hash table"
	}
	return "true or false"
}

// Describe returns a phrase that names an indexed fact by its source text.
func Describe(key *cond.Fact) string {
	text := key.Source().Base().Quote()
	if key.Field != nil {
		return "each " + key.Field.Name() + " of " + text
	}
	switch key.Role {
	case cond.Succeeds:
		return "whether " + text + " has a value"
	case cond.GateOpen:
		return "whether a rule has already read " + text
	case cond.Computed:
		return "whether " + text + " is computed yet"
	}
	return text
}
