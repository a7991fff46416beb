package serve

import "testing"

func TestReword(t *testing.T) {
	for message, want := range map[string]string{
		`grams: got "a, want b", want a whole number`:         `grams must be a whole number, not "a, want b"`,
		`a.rules:3: 256 does not fit in uint8`:                `a.rules:3: 256 is outside the allowed range, 0 to 255`,
		`overflow: 9223372036854775808 does not fit in int64`: `9223372036854775808 is outside the allowed range, -9223372036854775808 to 9223372036854775807`,
		`rule "x": o.Customer is nil, at o.Items[2]`:          `rule "x": o.Customer is needed, but was not given, at o.Items[2]`,
		`age: got null, want a value`:                         `age needs a value`,
		`a.rules:3: division by zero`:                         `a.rules:3: division by zero`,
		`unknown field "x": the parameters are a, b`:          `unknown field "x": the facts are a, b`,
	} {
		if got := reword(message); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
