package bot

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// restoredTeller opens the fixture of version 2. Every release must, so it must never be changed.
func restoredTeller(t *testing.T, edits ...string) (*Teller, error) {
	data, err := os.ReadFile("stored_v2.json")
	if err != nil {
		t.Fatal(err)
	}
	teller := NewTeller()
	return teller, json.Unmarshal([]byte(strings.NewReplacer(edits...).Replace(string(data))), teller)
}

func TestVersion2Opens(t *testing.T) {
	for name, edits := range map[string][]string{
		"as stored":             nil,
		"under earlier names":   {`"askAmount"`, `"howMuch"`, `"cents"`, `"sum"`},
		"with other spacing":    {`now - since`, `now-since`},
		"its only call changed": {`\\d+`, `[0-9]+`},
	} {
		teller, err := restoredTeller(t, edits...)
		if err != nil {
			t.Fatal(name, err)
		}
		said, err := teller.Hear(at(9), "yes")
		v := teller.Variables()
		if err != nil || !slices.Equal(said, []string{"paid after pay Bo", "What?"}) || len(v.Payments) != 2 ||
			!v.Payments[0].Due.Equal(epoch) || v.Payments[0].Tags != nil || v.Payments[1].Cents != 50 || v.Shares[0].RatString() != "1/3" ||
			v.From.String() != "10.0.0.2" || v.Limit.Cmp(huge()) != 0 {
			t.Errorf("%s: said %q, %v, with %+v", name, said, err, v)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`pay (`, `send (`, "pending call 1: the call of askAmount in main, under case matches `send"},
		{`"callee": "confirm"`, `"callee": "gone"`, "pending call 2: the call of gone in askAmount"},
		{`"state": "askAmount"`, `"state": "gone"`, `pending call 2: state "gone" no longer exists`},
		{`"state": "askAmount"`, `"state": "main"`, "cannot have been made in state main"},
		{`"text": "pay Bo"`, `"x": 1`, "the text that is read after the call of askAmount is missing"},
		{`"calls": [`, `"calls": [7,`, "pending call 1: state is missing"},
		{`"Cents": 1200`, `"Cents": 1.5`, "variable payments at index 0 in field Cents holds 1.5"},
		{`"payee": "Ann",`, ``, "in field payee is missing"},
		{`"Due": {`, `"Deadline": {`, "in field Due is missing, and the stored field Deadline"},
		{`10.0.0.2`, `10.0`, "variable from holds"},
		{`[2, 1]`, `2`, "variable order holds 2, which is not a list"},
	} {
		if _, err := restoredTeller(t, c.old, c.new); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestVariablesAreACopy(t *testing.T) {
	teller, _ := restoredTeller(t)
	v := teller.Variables()
	v.Order[0], *v.Payments[0].Due = 9, at(9)
	v.Limit.SetInt64(1)
	if v = teller.Variables(); v.Order[0] != 2 || !v.Payments[0].Due.Equal(epoch) || v.Limit.Cmp(huge()) != 0 {
		t.Errorf("got %+v", v)
	}
}

func TestNewerKeywordsAreStillNames(t *testing.T) {
	calls := 0
	count := func() { calls++ }
	clash := NewClash(0, func(int) { calls++ }, count, []func(){count})
	said, err := clash.Start(epoch)
	if v := clash.Variables(); err != nil || len(said) != 1 || calls != 3 || v.Was != 1 || v.Was2 != 2 || v.X名 != "x" {
		t.Errorf("said %q, %v, after %d calls, with %+v", said, err, calls, v)
	}
}
