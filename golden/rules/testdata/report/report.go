// Package report prints a line for each evaluation of the property test.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"example.com/scratch/facts"
	"example.com/scratch/internal/rulegen"
)

func Rule[T any](inputs string, rule func(*facts.Facts) (T, error)) {
	for _, in := range decode(inputs) {
		f := in.Facts()
		result, err := rule(f)
		fmt.Println(describe(f, result, nil, err))
	}
}

func Set[T any](inputs string, plain func(*facts.Facts) (T, error), explain func(*facts.Facts) (T, []rulegen.Fired, error)) {
	for _, in := range decode(inputs) {
		f, again := in.Facts(), in.Facts()
		result, fired, err := explain(f)
		plainResult, plainErr := plain(again)
		line := describe(f, result, fired, err)
		if other := describe(again, plainResult, fired, plainErr); other != line {
			line += " but without Explain " + other
		}
		fmt.Println(line)
	}
}

func decode(text string) (inputs []facts.Input) {
	if err := json.Unmarshal([]byte(text), &inputs); err != nil {
		panic(err)
	}
	return inputs
}

var causes = map[error]string{
	rulegen.ErrOverflow: "overflow", rulegen.ErrDivisionByZero: "division by zero", rulegen.ErrNotANumber: "not a number",
	rulegen.ErrNegativeShift: "negative shift", rulegen.ErrMissing: "missing", facts.ErrOdd: "odd",
	rulegen.ErrNotUnique: "not unique", rulegen.Cause("refused"): "refused",
}

func describe(f *facts.Facts, result any, fired []rulegen.Fired, err error) string {
	var lines []int
	for _, rule := range fired {
		lines = append(lines, rule.Line)
	}
	outcome := fmt.Sprintf("%v fired %v", result, lines)
	if failure := new(rulegen.Error); errors.As(err, &failure) {
		cause := "other"
		for known, name := range causes {
			if errors.Is(err, known) {
				cause = name
			}
		}
		outcome = fmt.Sprintf("%s at %d in %q", cause, failure.Line, failure.Rule)
		if !reflect.ValueOf(result).IsZero() || fired != nil {
			outcome += " with a result"
		}
	}
	return fmt.Sprintf("%q calls %v", outcome, f.Calls)
}
