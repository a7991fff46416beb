package exact

// Generated code compares decimals with the methods of this file. Go inlines each of them, so that
// a comparison with a constant is a range check and one or two multiplications.

// Equals reports whether x and y are the same number.
func (x Decimal) Equals(y Decimal) bool { return x == y }

// Less reports whether x < y.
func (x Decimal) Less(y Decimal) bool { return order(x, y, Decimal.Compare) < 0 }

// AtMost reports whether x <= y.
func (x Decimal) AtMost(y Decimal) bool { return order(x, y, Decimal.Compare) <= 0 }

// Greater reports whether x > y.
func (x Decimal) Greater(y Decimal) bool { return order(x, y, Decimal.Compare) > 0 }

// AtLeast reports whether x >= y.
func (x Decimal) AtLeast(y Decimal) bool { return order(x, y, Decimal.Compare) >= 0 }

// order returns a number with the sign of x - y. It cross-multiplies in int64 while the numerators
// lie in [-2^36, 2^36) and the denominators are at most 2^26, which covers 687 million with two places
// and small numbers with seven. Otherwise it calls general.
//
// general is a parameter because Go's inliner charges much less for calling a parameter than for
// calling a named function. With a direct call, order would be too costly to inline.
func order(x, y Decimal, general func(x, y Decimal) int64) int64 {
	// The first test holds only if neither number is large. It is written so to stay within the inliner's budget.
	if len(x.large) == -len(y.large) && uint64((x.num+1<<36)|(y.num+1<<36))>>11|uint64(x.denLessOne|y.denLessOne) < 1<<26 {
		return x.num*(y.denLessOne+1) - y.num*(x.denLessOne+1)
	}
	return general(x, y)
}
