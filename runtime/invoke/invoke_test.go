package invoke

import (
	"reflect"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/runtime/exact"
)

func TestParseExplainsMistakes(t *testing.T) {
	for input, want := range map[string]string{
		"": "empty", `{"a": 1`: "ends before", `{} {}`: "after the value", "\"\xe9\"": "UTF-8", `{'a': 1}`: "straight double quotes",
		`{"a": 1,}`: "comma too many", `[1,]`: "comma too many", `{"a": }`: "value is missing", `{a: 1}`: "double quotes", `nothing`: "small letters",
		`"C:\Users"`: "backslash", `"C:\users"`: "backslash", `[1 2]`: "'2'", `{"a"}`: "'}'", `[NaN]`: "no NaN",
	} {
		if _, problem := Parse([]byte(input)); problem == nil || !strings.Contains(problem.Message, want) {
			t.Errorf("%s: got %v, want %q", input, problem, want)
		}
	}
	if text, problem := Parse([]byte("\uFEFF [1]\r\n")); string(text) != "[1]" {
		t.Errorf("got %s, %v", text, problem)
	}
}

func TestDecimalsAreNotRoundedSilently(t *testing.T) {
	result := reflect.ValueOf(map[string][]any{"shares": {exact.Ratio(1, 4), exact.Ratio(2, 3)}})
	if text, fractions, err := AppendJSON(nil, reflect.ValueOf(exact.Ratio(1, 4))); string(text) != "0.25" || fractions != nil {
		t.Errorf("got %s and %s, %v", text, fractions, err)
	}
	rounded, fractions, err := AppendJSON(nil, result)
	if string(rounded) != `{"shares":[0.25,0.6666666666666666666666666666666667]}` || string(fractions) != `{"shares":[0.25,"2/3"]}` {
		t.Errorf("got %s and %s, %v", rounded, fractions, err)
	}
}
