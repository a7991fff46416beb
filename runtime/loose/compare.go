package loose

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/exact"
	"github.com/rulegen/rulegen/runtime/record"
)

// spelledKind is kindOf, except that text that spells a time or a duration counts as one.
// The checks of single bytes spare ordinary text the cost of a failed parse.
func spelledKind(x any) kind {
	text, ok := textOf(x)
	if !ok {
		return kindOf(x)
	}
	if looksLikeTime(text) {
		if _, err := record.ParseTime(text); err == nil {
			return kindTime
		}
	}
	if len(text) > 1 && text[0] <= '9' && strings.IndexByte("dhms", text[len(text)-1]) >= 0 {
		if _, err := record.ParseDuration(text); err == nil {
			return kindDuration
		}
	}
	return kindText
}

// looksLikeTime is a quick test that every text that spells a time passes.
func looksLikeTime(text string) bool {
	return len(text) > len(time.DateTime) && text[4] == '-' && text[13] == ':'
}

// Compare orders two numbers, texts, times or durations. It returns a number with the sign of x - y, or NaN if a number is NaN.
// Two texts are ordered as times if both spell one, and likewise as durations.
func Compare(x any, xPath string, y any, yPath string) (float64, error) {
	a, b := kindOf(x), kindOf(y)
	if a == kindText && b == kindText {
		if spelled := spelledKind(x); spelled != kindText && spelled == spelledKind(y) {
			a = spelled
		}
	}
	switch {
	case a == kindTime || b == kindTime:
		return apply(Time, x, xPath, Time, y, yPath, func(t, u time.Time) (float64, error) { return float64(t.Compare(u)), nil })
	case a == kindDuration || b == kindDuration:
		return apply(Duration, x, xPath, Duration, y, yPath, order)
	case a == kindText:
		return apply(Text, x, xPath, Text, y, yPath, order)
	}
	return apply(exactNumber, x, xPath, exactNumber, y, yPath, func(m, n exact.Real) (float64, error) {
		return m.Compare(n), cmp.Or(checkRounding(x, xPath, y, n), checkRounding(y, yPath, x, m))
	})
}

func order[T cmp.Ordered](a, b T) (float64, error) { return float64(cmp.Compare(a, b)), nil }

// checkRounding returns an error if x holds a float that may be a rounded integer, and the number that
// other holds rounds to the same float. The lost digits would then decide how the two compare.
func checkRounding(x any, xPath string, other any, otherNumber exact.Real) error {
	if !mayBeRounded(x) {
		return nil
	}
	float := reflect.ValueOf(plain(x)).Float()
	if nearest, _ := otherNumber.Float64(); nearest != float || mayBeRounded(other) && math.Abs(float) >= leastMeasurement {
		return nil
	}
	return roundedError(xPath)
}

// Min returns the least of values, in the order of [Compare]. Of equal values it returns the first.
func Min(values []any, path string) (any, error) { return extreme(values, path, "min", -1) }

// Max returns the greatest of values, in the order of [Compare]. Of equal values it returns the first.
func Max(values []any, path string) (any, error) { return extreme(values, path, "max", 1) }

// extreme returns the least of values if wins is -1, or the greatest if wins is 1, in the order of
// [Compare]. As with Go's min and max, a NaN wins against every number. An empty list is an error.
// path names the list in errors, and function is "min" or "max".
func extreme(values []any, path, function string, wins float64) (any, error) {
	if len(values) == 0 {
		return nil, rulegen.Cause(function + " of no values")
	}
	best, path := values[0], "a value in "+path
	for _, x := range values {
		sign, err := Compare(best, path, x, path)
		if err != nil {
			return nil, err
		}
		if n, _ := Float(x, path); sign*wins < 0 || math.IsNaN(sign) && math.IsNaN(n) {
			best = x
		}
	}
	// Texts may beat each other in a circle, as described at [requireOrder]. best is then just the last to win.
	if IsText(best) {
		for _, x := range values {
			if sign, _ := Compare(best, path, x, path); sign*wins < 0 {
				return nil, noOrder(path)
			}
		}
	}
	return best, nil
}

// Equal reports whether two loose values are equal. Lists and maps are compared part by part, and each
// pair of parts as at the top: a time equals its text, and values of different kinds are an error.
// A nil inside a list or map equals only nil.
func Equal(x any, xPath string, y any, yPath string) (bool, error) {
	c := comparison{xPath: xPath, yPath: yPath}
	if kindOf(x) == kindNil || kindOf(y) == kindNil {
		return equalLeaves(x, xPath, y, yPath) // which reports the missing value
	}
	return c.equal(x, y)
}

// EqualParts is == for two lists, maps or structs of one Go type that has loose values inside.
// It compares those as [Equal] does. own is as for [record.EqualFunc].
func EqualParts[T any](x T, xPath string, y T, yPath string, own any) (bool, error) {
	c := comparison{xPath: "a value in " + xPath, yPath: "a value in " + yPath, own: own}
	return c.equalTyped(x, y)
}

// A comparison is the state of one test for equality.
type comparison struct {
	xPath, yPath string
	own          any
	steps        []step // the way from the two whole values to the parts that are being compared
	depth        int
}

// A step leads to an element of a list, or to an entry of a map if index is -1.
type step struct {
	index int
	key   string
}

// equal reports whether x and y are equal, and compares lists and maps part by part. It goes on
// after two parts differ, so that a pair that cannot be compared, such as a number and a list, is
// an error wherever it stands.
func (c *comparison) equal(x, y any) (bool, error) {
	c.depth++
	defer func() { c.depth-- }()
	switch a, b := kindOf(x), kindOf(y); {
	case c.depth > maxDepth:
		return false, at(c.xPath, errTooDeep)
	case a == kindNil || b == kindNil:
		return a == b, nil
	case a == kindList && b == kindList:
		return c.equalLists(x, y)
	case a == kindMap && b == kindMap:
		return c.equalMaps(x, y)
	case a == kindOther && reflect.TypeOf(plain(x)) == reflect.TypeOf(plain(y)):
		return c.equalTyped(plain(x), plain(y))
	}
	same, err := equalLeaves(x, c.xPath, y, c.yPath)
	if err != nil && len(c.steps) > 0 { // the full paths are built only now, for the message
		return equalLeaves(x, c.path(c.xPath), y, c.path(c.yPath))
	}
	return same, err
}

// equalLeaves reports whether x equals y, where they are not both lists or both maps. If they hold
// kinds of value that cannot be compared, the error blames x for not being of y's kind. xPath and
// yPath name the two in errors.
func equalLeaves(x any, xPath string, y any, yPath string) (bool, error) {
	switch k := kindOf(y); {
	case k == kindText && IsText(x) && spelledKind(y) != kindTime: // as codes, "60m" and "1h" differ
		return apply(Text, x, xPath, Text, y, yPath, func(a, b string) (bool, error) { return a == b, nil })
	case k == kindBool:
		return apply(Bool, x, xPath, Bool, y, yPath, func(a, b bool) (bool, error) { return a == b, nil })
	case k == kindList, k == kindMap, k == kindOther:
		return false, wrongKind(x, xPath, describe(y))
	}
	sign, err := Compare(y, yPath, x, xPath)
	return err == nil && sign == 0, err
}

func (c *comparison) equalLists(x, y any) (bool, error) {
	a, _ := List(x, "")
	b, _ := List(y, "")
	all := len(a) == len(b)
	for i := range min(len(a), len(b)) {
		same, err := c.equalAt(step{index: i}, a[i], b[i])
		if err != nil {
			return false, err
		}
		all = all && same
	}
	return all, nil
}

func (c *comparison) equalMaps(x, y any) (bool, error) {
	a, _ := Map(x, "")
	b, _ := Map(y, "")
	all := len(a) == len(b)
	for _, key := range slices.Sorted(maps.Keys(a)) { // so that the error is the same on every run
		other, found := b[key]
		same, err := c.equalAt(step{-1, key}, a[key], other)
		if err != nil {
			return false, err
		}
		all = all && found && same
	}
	return all, nil
}

func (c *comparison) equalAt(next step, x, y any) (bool, error) {
	c.steps = append(c.steps, next)
	same, err := c.equal(x, y)
	c.steps = c.steps[:len(c.steps)-1]
	return same, err
}

// equalTyped compares two values of one Go type as [record.Equal] does, and the loose values in them as [Equal] does.
// Maps are visited in no fixed order, so the outcome is made independent of it: typed parts that differ give
// false, and otherwise the first error in alphabetical order wins.
func (c *comparison) equalTyped(x, y any) (bool, error) {
	all, tooDeep := true, false
	var first error
	sameShape := record.EqualFunc(x, y, c.own, func(x, y any) bool {
		same, err := c.equal(x, y)
		if err != nil && (first == nil || err.Error() < first.Error()) {
			first = err
		}
		all, tooDeep = all && same, errors.Is(err, errTooDeep)
		return !tooDeep
	})
	if !sameShape && !tooDeep {
		return false, nil
	}
	return all, first
}

// path returns root followed by the current steps, such as e.lines[2]["sku"].
func (c *comparison) path(root string) string {
	for _, s := range c.steps {
		if s.index < 0 {
			root += "[" + strconv.Quote(s.key) + "]"
		} else {
			root += "[" + strconv.Itoa(s.index) + "]"
		}
	}
	return root
}
