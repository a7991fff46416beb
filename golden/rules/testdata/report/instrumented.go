package report

import (
	"example.com/scratch/facts"
	"example.com/scratch/internal/rulegen/missing"
	"example.com/scratch/internal/rulegen/trace"
)

// Instrumented gives the instrumented variant of a rule the signature of the plain function.
func Instrumented[T any](variant func(*trace.Recorder, *missing.Facts, *facts.Facts) (T, error)) func(*facts.Facts) (T, error) {
	return func(f *facts.Facts) (T, error) {
		var recorder trace.Recorder
		result, err := variant(&recorder, &missing.Facts{}, f)
		recorder.Steps(err != nil) // which panics if the reports are not properly nested
		return result, err
	}
}
