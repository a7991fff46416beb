package loose

import (
	"slices"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/exact"
)

// Add returns x + y for two values of type any. What they hold decides what + means: it adds
// numbers, adds a duration to a time or to another duration, and joins any other two texts, or two
// lists. xPath and yPath are the operands as the rule wrote them, for error messages.
func Add(x any, xPath string, y any, yPath string) (any, error) {
	switch a, b := spelledKind(x), spelledKind(y); {
	case a == kindDuration && b == kindTime:
		return Add(y, yPath, x, xPath)
	case a == kindTime && (b == kindDuration || !IsText(x)):
		return apply(Time, x, xPath, Duration, y, yPath, func(t time.Time, d time.Duration) (any, error) {
			return unlessOverflow(rulegen.TimeAdd(t, d))
		})
	case a == kindDuration && (b == kindDuration || !IsText(x)):
		return apply(Duration, x, xPath, Duration, y, yPath, func(d, e time.Duration) (any, error) {
			return unlessOverflow(d+e, d+e > d == (e > 0))
		})
	case IsText(x):
		return apply(Text, x, xPath, Text, y, yPath, func(a, b string) (any, error) { return a + b, nil })
	case a == kindList:
		return apply(List, x, xPath, List, y, yPath, func(a, b []any) (any, error) { return append([]any{}, slices.Concat(a, b)...), nil })
	}
	return calculate(x, xPath, y, yPath, exact.Real.Add)
}

// Subtract returns x - y, where x and y hold two numbers, two times, two durations, or a time and a
// duration. xPath and yPath name the operands in errors.
func Subtract(x any, xPath string, y any, yPath string) (any, error) {
	switch a, b := spelledKind(x), spelledKind(y); {
	case a == kindTime && b == kindDuration:
		return apply(Time, x, xPath, Duration, y, yPath, func(t time.Time, d time.Duration) (any, error) {
			return unlessOverflow(rulegen.TimeSub(t, d))
		})
	case a == kindTime, b == kindTime:
		return apply(Time, x, xPath, Time, y, yPath, func(t, u time.Time) (any, error) {
			return unlessOverflow(rulegen.TimeBetween(t, u))
		})
	case a == kindDuration:
		return apply(Duration, x, xPath, Duration, y, yPath, func(d, e time.Duration) (any, error) {
			return unlessOverflow(d-e, d-e < d == (e > 0))
		})
	}
	return calculate(x, xPath, y, yPath, exact.Real.Sub)
}

// calculate applies + or - to the numbers that x and y hold.
func calculate(x any, xPath string, y any, yPath string, operator func(a, b exact.Real) (exact.Real, error)) (any, error) {
	return apply(exactTerm, x, xPath, exactTerm, y, yPath, func(a, b exact.Real) (any, error) {
		result, err := operator(a, b)
		return WithAllDigits(result), err
	})
}

// apply reads x with readX and y with readY, and calls operator on the two values unless a read failed.
func apply[X, Y, Result any](
	readX func(any, string) (X, error), x any, xPath string,
	readY func(any, string) (Y, error), y any, yPath string,
	operator func(X, Y) (Result, error),
) (zero Result, _ error) {
	a, err := readX(x, xPath)
	if err != nil {
		return zero, err
	}
	b, err := readY(y, yPath)
	if err != nil {
		return zero, err
	}
	return operator(a, b)
}

func unlessOverflow[T any](result T, ok bool) (any, error) {
	if !ok {
		return nil, rulegen.ErrOverflow
	}
	return result, nil
}
