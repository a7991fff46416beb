package exact

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
)

func TestTextAndGobLoseNothing(t *testing.T) {
	for _, x := range []Decimal{{}, Int(-7), MustParse("19.99"), Ratio(-1, 3), MustParse("1e-300"), MustParse("2e25").Div(Int(7))} {
		var fromText, fromGob Decimal
		text, _ := x.MarshalText()
		if err := fromText.UnmarshalText(text); err != nil || fromText != x {
			t.Errorf("%s is read back as %s, %v", text, fromText.RatString(), err)
		}
		var stream bytes.Buffer
		if err := gob.NewEncoder(&stream).Encode(x); err != nil {
			t.Fatal(err)
		}
		if err := gob.NewDecoder(&stream).Decode(&fromGob); err != nil || fromGob != x {
			t.Errorf("gob turns %s into %s, %v", text, fromGob.RatString(), err)
		}
	}
}

func TestBadFractions(t *testing.T) {
	for _, text := range []string{"1/0", "1/-3", "/3", "1/", "1/2/3", "0x1/3", "1_0/3", "1.5/3", "1/" + strings.Repeat("3", maxFractionLength)} {
		if x := Int(5); x.UnmarshalText([]byte(text)) == nil || x != Int(5) {
			t.Errorf("%.20s is read as %v", text, x)
		}
	}
	// In JSON, and so in a cell of a sheet, 1/2 is more likely a date than a number.
	if json.Unmarshal([]byte(`"1/2"`), new(Decimal)) == nil {
		t.Error("JSON takes a fraction")
	}
}

func TestValue(t *testing.T) {
	if got, err := MustParse("-12345678901234567890.05").Value(); got != "-12345678901234567890.05" || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := Ratio(1, 3).Value(); err == nil || !strings.Contains(err.Error(), "round(") {
		t.Errorf("a third gives %v, %v", got, err)
	}
}

func TestScan(t *testing.T) {
	for _, test := range []struct {
		column any
		want   string // "" for an error
	}{
		{"7.250", "7.25"}, {[]byte("-0.1"), "-0.1"}, {int64(math.MinInt64), "-9223372036854775808"}, {uint64(math.MaxUint64), "18446744073709551615"},
		{0.1, "0.1"}, {1234567890123.45, "1234567890123.45"}, {1234567890123456.7, ""}, {1.0 / 3, ""}, {math.NaN(), ""}, {math.Inf(1), ""},
		{nil, ""}, {"NaN", ""}, {"$1.00", ""}, {true, ""}, {time.Time{}, ""},
	} {
		var x Decimal
		if err := x.Scan(test.column); (err != nil) != (test.want == "") || err == nil && x.String() != test.want {
			t.Errorf("%v gives %v, %v", test.column, x, err)
		}
	}
}
