package refusing

import (
	"fmt"
	"testing"
)

func TestUnique(t *testing.T) {
	for _, c := range []struct {
		age    int
		member bool
		want   string
	}{
		{17, false, "5 [{child refusing.rules 2}] <nil>"},
		{19, false, "10 [{adult refusing.rules 3}] <nil>"},
		{20, true, "-2 [{club refusing.rules 5}] <nil>"},
		{18, false, `0 [] refusing.rules:3: rule "adult": only one rule may hold, but so does rule "child" at refusing.rules:2`},
		{70, true, `0 [] refusing.rules:5: rule "club": only one rule may hold, but so does the rule at refusing.rules:4`},
	} {
		if got := fmt.Sprintln(ExplainFare(c.age, c.member)); got != c.want+"\n" {
			t.Errorf("age %d: got %s want %s", c.age, got, c.want)
		}
	}
}

func TestFailure(t *testing.T) {
	if _, err := Fare(-1, true); fmt.Sprint(err) != "refusing.rules:6: no fare for age -1" {
		t.Error(err)
	}
	if _, err := Points(10); fmt.Sprint(err) != `refusing.rules:11: rule "greedy": too many` {
		t.Error(err)
	}
}

func TestValueOutsideTheProof(t *testing.T) {
	if price, err := Price(SizeLarge); price != 2 || err != nil {
		t.Error(price, err)
	}
	for _, size := range []Size{"", "huge"} {
		if _, err := Price(size); fmt.Sprint(err) != "refusing.rules:66: no rule holds, since a value is none of those that its type lists" {
			t.Error(err)
		}
	}
}
