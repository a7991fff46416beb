package ir

import (
	"go/constant"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rulegen/rulegen/ir/pattern"
)

func TestQuote(t *testing.T) {
	for text, want := range map[string]string{
		"a +\n\t  b":                 "a + b",
		"o.A.\n  B\n  .C > 1":        "o.A.B.C > 1",
		"a // why\n and b":           "a and b",
		`u == "http://x  y" or v`:    `u == "http://x  y" or v`,
		`'it\'s // so' + b`:          `'it\'s // so' + b`,
		"`a\\` // raw\n + `two\nup`": "`a\\` + `two up`",
		strings.Repeat("长", 200):     strings.Repeat("长", maxQuote) + "…",
	} {
		if got := (&Node{Text: text}).Quote(); got != want {
			t.Errorf("Quote of %q = %q, want %q", text, got, want)
		}
	}
}

func TestFitsOnEveryPlatform(t *testing.T) {
	for _, c := range []struct {
		from, to types.BasicKind
		want     bool
	}{
		{types.Int, types.Int, true}, {types.Int, types.Int64, true}, {types.Int32, types.Int, true},
		{types.Uint32, types.Int64, true}, {types.Uint16, types.Int, true}, {types.Uint, types.Uint64, true},
		{types.Int64, types.Int, false}, {types.Int, types.Int32, false}, {types.Uint32, types.Int, false},
		{types.Uint, types.Int64, false}, {types.Int8, types.Uint64, false}, {types.Uint8, types.Int8, false},
	} {
		if got := Fits(types.Typ[c.from], types.Typ[c.to]); got != c.want {
			t.Errorf("Fits(%s, %s) = %v", types.Typ[c.from], types.Typ[c.to], got)
		}
	}
}

func TestGroupFields(t *testing.T) {
	regex := &Regex{Pattern: &pattern.Pattern{Names: []string{"", "user_id", "", "userID", "2nd", "_", "user_id", "http_url"}}}
	want := []GroupField{
		{"UserID", "user_id", []int{1, 6}}, {"UserID_2", "userID", []int{3}},
		{"Group2nd", "2nd", []int{4}}, {"Group", "_", []int{5}}, {"HTTPURL", "http_url", []int{7}},
	}
	if diff := cmp.Diff(want, regex.GroupFields()); diff != "" {
		t.Error(diff)
	}
}

func TestRewriteReplacesOperandsFirst(t *testing.T) {
	number := func(n int64) Expr { return &Const{Node: Node{Typ: Int64}, Value: constant.MakeInt64(n)} }
	var order []string
	result := Rewrite(&Arith{Op: Mul, X: &Neg{X: number(1)}, Y: number(2)}, func(e Expr) Expr {
		order = append(order, Format(e))
		if neg, ok := e.(*Neg); ok {
			return neg.X
		}
		return e
	})
	if got, want := strings.Join(order, ", "), "1, (-1), 2, (1 * 2)"; got != want || Format(result) != "(1 * 2)" {
		t.Errorf("visited %s, want %s; gave %s", got, want, Format(result))
	}
}
