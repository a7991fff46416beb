package rulegen

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
)

func TestErrorText(t *testing.T) {
	cause := func(_ int64, err error) error { return err }
	for _, c := range []struct {
		err  error
		text string
		is   error
	}{
		{Fail("a.rules", 3, "", ErrOverflow), "a.rules:3: overflow", ErrOverflow},
		{InRule("big", Fail("a.rules", 3, "", Missing("o is nil"))), `a.rules:3: rule "big": o is nil`, ErrMissing},
		{InRule("outer", Fail("a.rules", 3, "inner", io.EOF)), `a.rules:3: rule "outer": rule "inner": EOF`, io.EOF},
		{IntDoesNotFit(256, "uint8"), "256 does not fit in uint8", ErrOverflow},
		{IntDoesNotFit(uint64(math.MaxUint64), "int64"), "overflow: 18446744073709551615 does not fit in int64", ErrOverflow},
		{NoIndex("o.Items", -1, 2), "index -1 is out of range: o.Items has length 2", ErrMissing},
		{NoTextKey("m", strings.Repeat("字", 30)), `m has no key "` + strings.Repeat("字", 21) + `"...`, ErrMissing},
		{cause(ParseInt("9223372036854775808")), `"9223372036854775808" does not fit in int64`, ErrOverflow},
	} {
		if c.err.Error() != c.text || !errors.Is(c.err, c.is) {
			t.Errorf("got %q, want %q wrapping %v", c.err, c.text, c.is)
		}
	}
}

func TestOnlyDecimalTextIsANumber(t *testing.T) {
	for _, text := range []string{"", " 1", "1_000", "0x10", "0x1p2", "Inf", "-infinity", "NaN", "1e999", "1,5", "."} {
		if x, err := ParseFloat(text); err == nil {
			t.Errorf("ParseFloat(%q) = %g", text, x)
		}
		if n, err := ParseInt(text); err == nil {
			t.Errorf("ParseInt(%q) = %d", text, n)
		}
	}
	if x, err := ParseFloat("-1.5e21"); err != nil || FormatFloat(x) != "-1500000000000000000000" {
		t.Errorf("got %s, %v", FormatFloat(x), err)
	}
}
