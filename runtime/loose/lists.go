package loose

import (
	"cmp"
	"math"
	"slices"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/record"
)

// Slice returns the part of the list or text x from position from up to, but without, position end.
func Slice(x any, path string, from, end int64) (any, error) {
	if text, ok := textOf(x); ok {
		return rulegen.SliceText(text, from, end, path)
	}
	if !IsList(x) {
		return nil, wrongKind(x, path, "a list or text")
	}
	list, _ := List(x, path)
	return rulegen.Slice(list, from, end, path)
}

// An Order compares the loose keys of one sort. A comparison inside a sort cannot fail, so Err
// keeps the first error until the sort has ended. Path names the keys in errors.
type Order struct {
	Path string
	Err  error

	texts []spelledText // the keys that are text, until the first comparison has checked them
}

// A spelledText is a loose text with its [spelledKind].
type spelledText struct {
	text string
	kind kind
}

// A SortKey is a loose value that is compared under an [Order].
type SortKey struct {
	value any
	order *Order
}

// Key returns x as a key of the sort. Unless x is text, it compares x with itself, so that a value
// that has no order is an error even if it is never compared with another.
func (o *Order) Key(x any) SortKey {
	if text, ok := textOf(x); ok {
		o.texts = append(o.texts, spelledText{text, spelledKind(x)})
	} else {
		o.compare(x, x)
	}
	return SortKey{x, o}
}

// Compare orders two keys as the function [Compare] does. After an error, all keys count as equal.
func (a SortKey) Compare(b SortKey) int {
	o := a.order
	if o.texts != nil {
		o.Err = cmp.Or(o.Err, requireOrder(o.texts, o.Path))
		o.texts = nil
	}
	return o.compare(a.value, b.value)
}

func (o *Order) compare(x, y any) int {
	if o.Err != nil {
		return 0
	}
	sign, err := Compare(x, o.Path, y, o.Path)
	if err == nil && math.IsNaN(sign) {
		err = rulegen.Cause(o.Path + " is NaN, which has no place in an order")
	}
	o.Err = err
	return cmp.Compare(sign, 0)
}

// requireOrder returns an error if no order of texts agrees with [Compare] for every pair. That is so for
// "10m", "1x" and "5m": "1x" lies between the other two as text, but as durations they are the other way round.
// It sorts texts by their bytes.
func requireOrder(texts []spelledText, path string) error {
	if !slices.ContainsFunc(texts, func(t spelledText) bool { return t.kind != texts[0].kind }) {
		return nil
	}
	slices.SortFunc(texts, func(a, b spelledText) int { return cmp.Compare(a.text, b.text) })
	less := func(a, b string) bool {
		sign, _ := Compare(a, path, b, path)
		return sign < 0
	}
	for _, spelled := range [...]kind{kindTime, kindDuration} {
		// Of the texts of this kind, greatest is the greatest so far, and bound the greatest before the last other text.
		var greatest, bound string
		for _, t := range texts {
			switch {
			case t.kind != spelled:
				bound = greatest
			case bound != "" && !less(bound, t.text):
				return noOrder(path)
			case greatest == "" || less(greatest, t.text):
				greatest = t.text
			}
		}
	}
	return nil
}

func noOrder(path string) error {
	return rulegen.Cause(path + " is sometimes a time or duration and sometimes other text, and these have no order; " +
		"to order them all as text, write string(…)")
}

// Distinct returns a new list with the first of each group of elements of list that are equal by
// [EqualParts], to which own is passed. As for ==, it is an error if the elements are of kinds that
// cannot be compared, such as 1 and "1". To find those, it compares each with the first that is not nil.
func Distinct[List ~[]T, T any](list List, path string, own any) (List, error) {
	equal := func(x, y T) (bool, error) { return EqualParts([1]T{y}, path, [1]T{x}, path, own) }
	first := slices.IndexFunc(list, func(x T) bool { return kindOf(x) != kindNil })
	for i := first + 1; first >= 0 && i < len(list); i++ {
		if _, err := equal(list[first], list[i]); err != nil {
			return nil, err
		}
	}
	hasher := record.NewHasher(own)
	hasher.Loose = forHash
	return record.DistinctFunc(list, hasher, equal)
}

// forHash returns x in a form that is the same for all loose values that equal x. Values that
// differ may share a form, as two long numbers with the same nearest float do.
func forHash(x any) any {
	var form any
	switch spelledKind(x) {
	case kindNumber:
		number, _ := exactNumber(x, "")
		form, _ = number.Float64()
	case kindText:
		form, _ = Text(x, "")
	case kindBool:
		form, _ = Bool(x, "")
	case kindTime:
		form, _ = Time(x, "")
	case kindDuration:
		form, _ = Duration(x, "")
	case kindList:
		form, _ = List(x, "")
	case kindMap:
		form, _ = Map(x, "")
	default:
		form = plain(x)
	}
	return form
}
