package flows

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

func TestCasesThatCanNeverBeChosen(t *testing.T) {
	t.Parallel()
	const source = `flow F(open bool, ask func() bool) {
	var n = 0
	anytime {
		case says "stop" {}
		case says "STOP" {} // dead
	}
	state main {
		match n {
			case 1, 2 {}
			case > 5 if open {}
			case 2 {} // dead
			case 7 {}
		}
		listen {
			case says "pay" if open {}
			case says "pay" {}
			case says "Pay a bill", says "do pay" if n > 0 {} // dead
			case says "payment", says "pay now" {}
			case contains "bill" {}
			case contains "bills" {} // dead
			case says "bill" {}
			case matches "a+" if ask() {}
			case matches "a+" if ask() {}
			case matches "b+" {}
			case matches "b+" {} // dead
		}
	}
}`
	var got, want []int
	for i, line := range strings.Split(source, "\n") {
		if strings.HasSuffix(line, "// dead") {
			want = append(want, i+1)
		}
	}
	warnings := harness.New(t, map[string]string{"p.go": "package p\n", "p.rules": source}).Generate(".")
	for _, warning := range warnings {
		got = append(got, warning.Range.Line())
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("want warnings at %v, got:\n%s", want, warnings)
	}
}
