package cell_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/runtime/cell"
)

// agrees reports whether a reading is the wanted one. A want with a space is the start of an error.
func agrees(got string, err error, want string) bool {
	if strings.Contains(want, " ") {
		return err != nil && strings.HasPrefix(err.Error(), want)
	}
	return err == nil && got == want
}

func TestReadNumber(t *testing.T) {
	for _, c := range []struct {
		written string
		want    []string // by notation; the last holds for the rest
	}{
		{"4.90", []string{"4.90"}},
		{"−0.125", []string{"-0.125"}},
		{"4,90", []string{"4,90 has a comma", "4.90", "4,90 has a comma"}},
		{"1,250", []string{"1,250 could mean 1250 or 1.25;", "1.250", "1,250 could mean 1250 or 1.25;"}},
		{"1.250", []string{"1.250", "1.250 could mean 1250 or 1,25;", "1.250 could mean 1250 or 1.25;"}},
		{"1.125", []string{"1.125", "1.125 could mean 1125 or 1,125;", "1.125 could mean 1125 or 1.1250;", "1.125"}},
		{"1.1250", []string{"1.1250"}},
		{"1,234.5", []string{"1234.5"}},
		{"1.234.567,5", []string{"1234567.5"}},
		{"1\u00A0234.5", []string{"1234.5"}},
		{"1'000'000", []string{"1000000"}},
		{"12.5 %", []string{"0.125"}},
		{"200%", []string{"2"}},
		{"1.5E+03", []string{"1500"}},
		{"25e-4", []string{"0.0025"}},
		{".5", []string{"0.5"}},
		{"1,2,3", []string{"1,2,3 is not one number"}},
		{"1 2345", []string{"this is not a number"}},
		{"5 kg", []string{"this is not a number"}},
		{"-", []string{"this is not a number"}},
	} {
		for notation := range cell.LikelyPoint + 1 {
			want := c.want[min(int(notation), len(c.want)-1)]
			if got, err := cell.ReadNumber(c.written, notation); !agrees(got, err, want) {
				t.Errorf("%s in notation %d gives %q, %v; want %s", c.written, notation, got, err, want)
			}
		}
	}
}

func TestIntegers(t *testing.T) {
	for text, want := range map[string]string{
		"12.0":        "12.0",
		"1.5E+03":     "1500",
		"12.000":      "12.000 could mean 12000 or 12;",
		"4.11111E+15": "4.11111E+15 looks like a long number",
	} {
		if got, err := (&cell.Cell{Text: text}).AsNumber(true); !agrees(got, err, want) {
			t.Errorf("%s gives %q, %v; want %s", text, got, err, want)
		}
	}
}

func TestIntegersAmongSemicolons(t *testing.T) {
	for text, want := range map[string]string{
		"12,00":    "12.00",
		"1.000,00": "1000.00",
		"1,000":    "1,000 could mean 1000 or 1;",
		"1,125":    "1,125 could mean 1125 or 1,1250;",
		"1.000":    "1.000 could mean 1000 or 1;",
	} {
		if got, err := (&cell.Cell{Text: text, Notation: cell.DecimalComma}).AsNumber(true); !agrees(got, err, want) {
			t.Errorf("%s gives %q, %v; want %s", text, got, err, want)
		}
	}
}

func TestDatePrefix(t *testing.T) {
	for _, c := range []struct{ text, rest, want string }{
		{"2026/1/31..", "..", "2026-01-31"},
		{"2026-01-31 0:00", "", "2026-01-31"},
		{"2026-01-31 and", " and", "2026-01-31"},
		{"2026-01-31 9:30+01:00]", "]", "2026-01-31T09:30:00+01:00"},
		{"2026-01-31T09:30:05.25Z", "", "2026-01-31T09:30:05.25Z"},
		{"2026-01-31T09:30", "", "2026-01-31T09:30 does not say"},
		{"1/2/26", "", "1/2/26 looks like a date"},
		{"01.02.2026", "", "01.02.2026 looks like a date"},
		{"1-February-2026", "", "1-February-2026 looks like a date"},
		{"1-2-10", "1-2-10", ""},
		{"2026-01-31d", "2026-01-31d", ""},
		{"2026-1", "2026-1", ""},
	} {
		if got, length, err := cell.DatePrefix(c.text); !agrees(got, err, c.want) || c.text[length:] != c.rest {
			t.Errorf("%s gives %q, %v and leaves %q; want %s", c.text, got, err, c.text[length:], c.want)
		}
	}
}
