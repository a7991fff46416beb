package exact

import (
	"database/sql/driver"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// This file writes decimals as text, for encoding/gob and for databases. None of these forms rounds.

// MarshalText writes all the digits of x. If they never end, it writes x as a fraction, such as 1/3.
func (x Decimal) MarshalText() ([]byte, error) {
	if places, ends := x.places(); ends {
		return []byte(x.text(places)), nil
	}
	return []byte(x.RatString()), nil
}

// UnmarshalText reads a number as [Parse] does, or a fraction of two whole numbers, such as 1/3.
func (x *Decimal) UnmarshalText(text []byte) error {
	if !strings.Contains(string(text), "/") {
		return x.set(Parse(string(text)))
	}
	return x.set(parseFraction(string(text)))
}

// set stores parsed in x unless err is set, and returns err.
func (x *Decimal) set(parsed Decimal, err error) error {
	if err == nil {
		*x = parsed
	}
	return err
}

// maxFractionLength limits the text of a fraction, since reducing one takes time that is quadratic in its length.
const maxFractionLength = 100_000

// parseFraction reads two whole numbers with a slash between them.
func parseFraction(text string) (Decimal, error) {
	if len(text) > maxFractionLength {
		return Decimal{}, rulegen.NumberTooLong(text)
	}
	above, below, _ := strings.Cut(text, "/")
	num, numOK := new(big.Int).SetString(above, 10)
	den, denOK := new(big.Int).SetString(below, 10)
	if !numOK || !denOK || den.Sign() <= 0 {
		return Decimal{}, rulegen.NotDecimal(text)
	}
	return fromRat(new(big.Rat).SetFrac(num, den)), nil
}

// GobEncode writes x for encoding/gob, as the text of a fraction: 2.5 is 5/2.
func (x Decimal) GobEncode() ([]byte, error) { return []byte(x.rat().String()), nil }

// GobDecode reads what [Decimal.GobEncode] wrote.
func (x *Decimal) GobDecode(data []byte) error { return x.set(parseFraction(string(data))) }

// Value gives x to database/sql, as text with all its digits. It fails if they never end, as for 1/3.
func (x Decimal) Value() (driver.Value, error) {
	places, ends := x.places()
	if !ends {
		return nil, rulegen.Cause("a database cannot hold " + x.String() + "…, which has no last digit; write round(x, places)")
	}
	return x.text(places), nil
}

// Scan reads a column for database/sql: text, an integer, or a float. It refuses NULL, and a float
// of over 15 digits, which may be a longer number that the database has rounded.
func (x *Decimal) Scan(column any) error {
	switch column := column.(type) {
	case string, []byte:
		return x.set(Parse(fmt.Sprintf("%s", column)))
	case int64, uint64:
		return x.set(Parse(fmt.Sprint(column)))
	case float64:
		short := strconv.FormatFloat(column, 'e', 14, 64)
		if back, _ := strconv.ParseFloat(short, 64); back != column {
			return fmt.Errorf("the float %v may have been rounded, so it is not read as a decimal; use a column of type numeric or text", column)
		}
		return x.set(Parse(short))
	case nil:
		return rulegen.Cause("NULL is not a decimal; scan into a *exact.Decimal or a sql.Null[exact.Decimal]")
	}
	return fmt.Errorf("a column of Go type %T is not read as a decimal; use a column of type numeric or text", column)
}
