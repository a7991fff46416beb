package language

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/golden/harness"
)

// The checker works constants out with math/big, and generated code computes with machine
// words. An expression must not change its value when a constant becomes a variable.
func TestConstantsAgreeWithVariables(t *testing.T) {
	values := []string{"-7", "2", "-2.5", "float(0.1)", "1m30s1ns"}
	forms := []string{
		"a + b", "a - b", "a * b", "a / b", "a div b", "a % b", "a xor b", "a >> b", "a < b", "a == b", "min(a, b)", "a in [b, 2]",
		"round(a / b)", "floor(a / b)", "ceil(a / b)", "abs(-a)",
	}
	var cases []string
	for _, form := range forms {
		for _, a := range values {
			for _, b := range values {
				constant := strings.NewReplacer("abs", "abs", "a", "("+a+")", "b", "("+b+")").Replace(form)
				cases = append(cases, fmt.Sprintf("test %q { let a = %s  let b = %s  expect string(%s) == string(%s) }", constant, a, b, form, constant))
			}
		}
	}
	module := harness.New(t, map[string]string{"same/same.rules": strings.Join(cases, "\n")})
	refused := map[int]bool{}
	for _, problem := range module.TryGenerate("same", pipeline.Options{}) {
		refused[problem.Range.Line()] = true
	}
	var kept []string
	for i, c := range cases {
		if !refused[i+1] {
			kept = append(kept, c)
		}
	}
	if len(kept) < len(cases)/2 {
		t.Fatalf("only %d of %d expressions were accepted", len(kept), len(cases))
	}
	module.Write("same/same.rules", strings.Join(kept, "\n"))
	module.Generate("same")
	module.Go("test", "./same")
}
