package exact

// RatString writes x in lowest terms, as "1/3" or "2". [Constant] reads it back exactly.
func (x Decimal) RatString() string { return x.rat().RatString() }
