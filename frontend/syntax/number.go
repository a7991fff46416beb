package syntax

import (
	"math/big"
	"regexp"
	"strings"
	"time"

	"github.com/rulegen/rulegen/frontend/diag"
)

// maxNumberLength limits the characters of a number, since converting one takes quadratic time. The
// largest float64 has 309 digits.
const maxNumberLength = 1000

var (
	decimalPrefix = regexp.MustCompile(`^[0-9]+(?:_[0-9]+)*(?:\.[0-9]+(?:_[0-9]+)*)?`)
	datePrefix    = regexp.MustCompile(`^[0-9]{4}-(?:0[0-9]-[0-9]{2}|[0-9]{2}-0[0-9])`)
	exponent      = regexp.MustCompile(`^[eE][0-9]*$`)
)

var durationUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "μs": time.Microsecond,
	"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
}

// numberLit reads a number token. After an error it returns 1, so that parsing goes on.
func (p *parser) numberLit(at diag.Range) Expr {
	text := at.Text()
	switch {
	case len(text) > maxNumberLength:
		p.errors.Errorf(at, "this number has more than %d digits", maxNumberLength)
	case len(text) > 1 && text[0] == '0' && (isDigit(rune(text[1])) || text[1] == '_'):
		meant := strings.TrimLeft(text, "0_")
		if meant == "" || !isDigit(rune(meant[0])) {
			meant = "0" + meant
		}
		p.errors.Errorf(at, "a number cannot start with 0").Hintf("write %s, or %q if it is a code", meant, text)
	default:
		if value, ok := new(big.Int).SetString(text, 0); ok {
			return &IntLit{at, value}
		}
		digits := decimalPrefix.FindString(text)
		switch suffix := text[len(digits):]; {
		case suffix == "":
			return &DecimalLit{at, decimal(digits)}
		case exponent.MatchString(suffix):
			p.errors.Errorf(at, "a number cannot have an exponent").Hintf("write all its digits, as in 1_000_000 or 0.001")
		case suffix[0] == '.' || suffix[0] == '_' || digits == "0" && strings.ContainsAny(suffix[:1], "xXoObB"):
			p.errors.Errorf(at, "%s is not a valid number", abbreviate(text))
		default:
			return p.durationLit(at)
		}
	}
	return &IntLit{at, big.NewInt(1)}
}

// decimal returns the value of text that decimalPrefix matches.
func decimal(digits string) *big.Rat {
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(digits, "_", ""))
	return value
}

func (p *parser) durationLit(at diag.Range) Expr {
	total := new(big.Rat)
	for rest := at.Text(); rest != ""; {
		digits := decimalPrefix.FindString(rest)
		afterDigits := rest[len(digits):]
		rest = strings.TrimLeftFunc(afterDigits, isLetter)
		unit, known := durationUnits[afterDigits[:len(afterDigits)-len(rest)]]
		if !known || digits == "" {
			p.errors.Errorf(at, "%s is neither a number nor a duration", abbreviate(at.Text())).
				Hintf("the units of a duration are d, h, m, s, ms, us and ns, as in 1h30m")
			return &DurationLit{Range: at}
		}
		total.Add(total, new(big.Rat).Mul(decimal(digits), big.NewRat(int64(unit), 1)))
	}
	switch {
	case !total.IsInt():
		p.errors.Errorf(at, "a duration cannot be finer than a nanosecond")
	case !total.Num().IsInt64():
		p.errors.Errorf(at, "this duration is too long").Hintf("the longest is about 292 years, 106_751d")
	}
	return &DurationLit{at, time.Duration(total.Num().Int64())}
}

// dateAhead returns the date, such as 2026-01-31, that the current number starts, or "".
func (p *parser) dateAhead() string {
	if p.ahead.text != "-" {
		return ""
	}
	return datePrefix.FindString(p.text[p.tok.start:])
}
