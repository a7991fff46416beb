package serve

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
)

// rewordings lists the phrases of a run's errors that are written for programmers at a terminal,
// each with what the page says in its place. They are applied in order.
var rewordings = []struct {
	phrase *regexp.Regexp
	plain  string
}{
	{regexp.MustCompile(`; -ignore-unknown .*`), `. To go on without such columns, tick “Skip columns that the rules do not know”`},
	{regexp.MustCompile(`: the parameters are `), `: the facts are `},
	{regexp.MustCompile(`: got null, want a value$`), ` needs a value`},
	{regexp.MustCompile(` needs a value, but is (?:null|missing)$`), ` needs a value`},
	{regexp.MustCompile(` is missing: the input has no value for it`), ` is needed, but was not given`},
	{regexp.MustCompile(` is nil(, at \S+)?$`), ` is needed, but was not given$1`},
	{regexp.MustCompile(`want a number in the range of float\d+`), `want a smaller number`},
	{regexp.MustCompile(`want null or the name of a Go variable of type \S+, or one of`), `want one of`},
	{regexp.MustCompile(`: got ((?:"(?:[^"\\]|\\.)*"|[^"])+?), want (.+)$`), ` must be $2, not $1`},
	{regexp.MustCompile(` does not fit in float\d+`), ` is too large`},
	{regexp.MustCompile(`: overflow$`), `: a number is too large`},
}

// outOfRange matches the error for a number that a Go integer type cannot hold. Its groups are the
// number, "u" for an unsigned type, and the type's bits if its name has them.
var outOfRange = regexp.MustCompile(`(?:overflow: )?(\S+) does not fit in (u?)int(\d*)\b`)

// reword returns the error of a run in words for the author of the rules, who need not know Go's
// types or rulegen's flags.
func reword(message string) string {
	for _, r := range rewordings {
		message = r.phrase.ReplaceAllString(message, r.plain)
	}
	return outOfRange.ReplaceAllStringFunc(message, func(found string) string {
		groups := outOfRange.FindStringSubmatch(found)
		bits, err := strconv.Atoi(groups[3])
		if err != nil || bits > 64 {
			bits = strconv.IntSize
		}
		least, most := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(bits))
		if groups[2] == "" {
			least.Neg(most.Rsh(most, 1))
		}
		return fmt.Sprintf("%s is outside the allowed range, %v to %v", groups[1], least, most.Sub(most, big.NewInt(1)))
	})
}
