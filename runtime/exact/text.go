package exact

// RatString writes x in lowest terms, as "1/3" or "2". [Constant] reads it back exactly.
func (x Decimal) RatString() string { return x.rat().RatString() }

// RatString is [Decimal.RatString] for the number that x prints as. It is "" for NaN and the infinities.
func (x Real) RatString() string {
	number, err := x.Decimal()
	if err != nil {
		return ""
	}
	return number.RatString()
}
