package exact

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	rulegen "github.com/rulegen/rulegen/runtime"
)

func TestJSONKeepsEveryDigit(t *testing.T) {
	for text, want := range map[string]string{
		`4.90`: `4.9`, `"4.90"`: `4.9`, `-0.0`: `0`, `null`: `0`, `1E3`: `1000`, `25e-20`: `0.00000000000000000025`, `"+.5"`: `0.5`,
		`-9223372036854775808`: ``, `999999999999999999`: ``, `9999999999999999999`: ``, `-0.000000000000000001`: ``,
		`12345678901234567890.123456789012345678901`: ``, strings.Repeat("7", maxDigits): ``,
	} {
		var x Decimal
		err := json.Unmarshal([]byte(text), &x)
		if got, _ := json.Marshal(x); err != nil || string(got) != want && (want != "" || string(got) != text) {
			t.Errorf("%s gives %s, %v", text, got, err)
		}
	}
}

func TestJSONOfDigitsThatDoNotEnd(t *testing.T) {
	got, _ := json.Marshal(MustParse("2e25").Div(Int(3)))
	if want := "6666666666666666666666666.6666666667"; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", "-", ".", "1.2.3", "1,5", "1_000", "1/3", "0x10", "1e", "e5", "1e1.5", "1e1_0", "--1", "1-", " 1", "NaN"} {
		if x, err := Parse(text); err == nil || errors.Is(err, rulegen.ErrOverflow) {
			t.Errorf("%q gives %v, %v", text, x, err)
		}
	}
	for _, text := range []string{"1e999999999", "1e-999999999", "1e99999999999999999999", "1e1001", strings.Repeat("1", 1<<20)} {
		if _, err := Parse(text); !errors.Is(err, rulegen.ErrOverflow) || len(err.Error()) > 200 {
			t.Errorf("%.20s gives %.200v", text, err)
		}
	}
}

// Each operation has one way for two machine words, and another through math/big.
func TestWordsAgreeWithBigNumbers(t *testing.T) {
	edges := []int64{1, 2, 3, 5, 8, 25, 1000, 1e6, 2e6, 1e18, 1 << 61, 1<<61 - 1, 2305843009213, 2305843009214, 1 << 62, math.MaxInt64 / 100, math.MaxInt64 - 1, math.MaxInt64}
	for _, size := range edges {
		for _, den := range edges {
			for _, num := range []int64{size, size - 1, -size, -size - 1} {
				encoded, _ := big.NewRat(num, den).GobEncode()
				small, large := Ratio(num, den), Decimal{num: min(max(num, -1), 1), large: string(encoded)}
				if small.String() != large.String() || small.Ordinal() != large.Ordinal() {
					t.Fatalf("%d/%d is %v with ordinal %d", num, den, small, small.Ordinal())
				}
				for _, places := range []int64{0, 1, 2, 18} {
					for d := range up + 1 {
						got, _ := small.toPlaces(places, d)
						want, _ := large.toPlaces(places, d)
						if got.Compare(want) != 0 {
							t.Fatalf("%d/%d to %d places in direction %d is %v, not %v", num, den, places, d, got, want)
						}
					}
				}
			}
		}
	}
}

// written stands for another package's decimal, which reads its text.
type written string

func (w *written) UnmarshalText(text []byte) error {
	*w = written(text)
	return nil
}

func TestAShortDecimalIsNeverRounded(t *testing.T) {
	for text, fits := range map[string]bool{
		"-9999999999999999999": true, "10000000000000000000": false, "0.0000000000000000001": true, "0.00000000000000000001": false,
		"1.000000000000000001": true, "10.000000000000000001": false, "0": true,
	} {
		if got, err := ToShort[written](MustParse(text)); (err == nil) != fits || fits && string(got) != text {
			t.Errorf("%s gives %s, %v", text, got, err)
		}
	}
	if _, err := ToShort[written](Ratio(1, 3)); err == nil || !strings.Contains(err.Error(), "round(x, places)") {
		t.Errorf("a third gives %v", err)
	}
}
