package report

import (
	"example.com/scratch/facts"
	"example.com/scratch/internal/rulegen"
)

// Traced gives the Trace function of a rule the signature of the plain function.
func Traced[T any](traced func(*facts.Facts) (T, rulegen.Trace, error)) func(*facts.Facts) (T, error) {
	return func(f *facts.Facts) (T, error) {
		result, trace, err := traced(f)
		trace.Steps() // which panics if the reports are not properly nested
		return result, err
	}
}
