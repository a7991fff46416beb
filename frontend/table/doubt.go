package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/frontend/sheet"
)

// This file knows the cells that have a meaning, but probably not the one that was meant.
// Those that nobody would mean are refused, and the others get a warning.

var accountants = regexp.MustCompile(`^\(([\d.,' ]*\d%?)\)$`)

// inBrackets refuses (5), which accountants write for -5.
func (r *reader) inBrackets() error {
	if r.rest[0] == '(' && r.Holds != Text && !strings.Contains(r.rest, "..") {
		if parts := accountants.FindStringSubmatch(r.rest); parts != nil {
			return fmt.Errorf("%s could mean %s or -%[2]s; write it without brackets", r.rest, parts[1])
		}
	}
	return nil
}

// otherRange refuses numbers with only a sign between them: 1-5 would be -4, 1|2 would be 3, and [1, 5] two values.
func (r *reader) otherRange(tokens []token) error {
	inside, signs := tokens, []string{"-", "|", "&"}
	if len(tokens) > 2 && tokens[0].opens() && tokens[len(tokens)-1].closes() {
		inside = tokens[1 : len(tokens)-1]
	}
	if r.Holds == Whole || r.Holds == Number {
		signs = append(signs, "to", ",", ";")
	}
	if r.Holds == Whole {
		signs = append(signs, "/")
	}
	var numbers []string
	for len(inside) > 0 && r.Holds != List {
		length := 1
		if inside[0].text == "-" && len(inside) > 1 {
			length = 2
		}
		if !isDigit(inside[length-1].text) {
			return nil
		}
		numbers, inside = append(numbers, r.spell(inside[:length])), inside[length:]
		if len(inside) == 0 {
			break
		} else if len(inside) == 1 || !slices.Contains(signs, inside[0].text) || inside[0].text == "," && len(numbers) > 1 {
			return nil
		}
		inside = inside[1:]
	}
	switch {
	case len(numbers) == 2:
		return fmt.Errorf("%s is not how a range is written; write %s..%s for the range, or %[2]s, %[3]s for just those two", r.spell(tokens), numbers[0], numbers[1])
	case len(numbers) > 2:
		return fmt.Errorf("%s is not how a list is written; write %s", r.spell(tokens), strings.Join(numbers, ", "))
	}
	return nil
}

// doubtOfChoices explains commas that were meant as "and", or to repeat an operator.
func doubtOfChoices(choices []condition) string {
	for i := 1; i < len(choices); i++ {
		switch a, b := choices[i-1], choices[i]; {
		case a.operator == "!=" && b.operator == "!=" && a.operand != b.operand:
			return `a comma means "or", so each of these tests lets through what the other keeps out; put all the values inside one not(…)`
		case a.operator == "!=" && b.value != "":
			return fmt.Sprintf("this cell holds for %s, since its comma means \"or\"; for none of the values, put them all inside not(…)", b.value)
		case slices.Contains([]string{"contains", "startsWith", "endsWith", "says", "matches"}, a.operator) && b.value != "":
			return fmt.Sprintf("%s does not reach past the comma; write %[1]s %s, or put %[2]s first to mean exactly that text", a.operator, b.value)
		case leaveNothing(a, b), leaveNothing(b, a):
			return `this cell always holds, since its comma means "or"; for both tests at once, write "and" between them`
		}
	}
	return ""
}

// leaveNothing reports whether two tests are the ends of a range, as `>= 30` and `< 50` are.
func leaveNothing(above, below condition) bool {
	if !strings.HasPrefix(above.operator, ">") || !strings.HasPrefix(below.operator, "<") {
		return false
	}
	low, lowKnown := magnitude(above.operand)
	high, highKnown := magnitude(below.operand)
	return lowKnown && highKnown && low < high
}

// magnitude orders the literals of one type.
func magnitude(literal string) (float64, bool) {
	if number, err := strconv.ParseFloat(literal, 64); err == nil {
		return number, true
	}
	if days, err := strconv.ParseFloat(strings.TrimSuffix(literal, "d"), 64); err == nil {
		return days * 24, true
	}
	if length, err := time.ParseDuration(literal); err == nil {
		return length.Hours(), true
	}
	for _, layout := range []string{`date("2006-01-02")`, `time("` + time.RFC3339 + `")`} {
		if t, err := time.Parse(layout, literal); err == nil {
			return float64(t.Unix()), true
		}
	}
	return 0, false
}

// A code is a value such as DE, which is no part of a phrase, or one in quotes.
const code = `(?:\p{Lu}[\p{Lu}\d]+|["“„][^"“”]*["“”])`

// meantAsTests has the texts that people write for a test, with what to write instead.
var meantAsTests = []struct {
	*regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^\*$`), "for anything, write -"},
	{regexp.MustCompile(`^[^*]+\*$|^\*[\pL\d@.][^*]*\*?$|^(?:contains|startsWith|endsWith) `), `for a part of the text, write contains "x", startsWith "x" or endsWith "x"`},
	{regexp.MustCompile(`^(?:(?i:not) |!)` + code + `$`), "to negate, write not(…)"},
	{regexp.MustCompile(`^` + code + `(?:(?: (?i:or) | ?[;|] ?)` + code + `)+$|^\[[^\]]*$`), "for any of several values, write them with only commas between"},
	{regexp.MustCompile(` (?:and|or) (?:not\(|[<>$]|!=|(?:contains|startsWith|endsWith) ")`), "before another test, put the value in quotes"},
	{regexp.MustCompile(`^[\[(]?\w+ ?(?:\.\.|…) ?\w+[\])]?$`), `this column holds text, so for a range write >= "a" and <= "b"`},
}

// doubtOfText explains text without quotes that looks like a test.
func (r *reader) doubtOfText(text string) string {
	advice := ""
	switch {
	case r.Optional && (strings.EqualFold(text, "nil") || strings.EqualFold(text, "null")):
		advice = "for a missing value, write nil"
	case r.Role == Test && strings.ContainsAny(text, " *!;|[.…"):
		for _, meant := range meantAsTests {
			if advice == "" && meant.MatchString(text) {
				advice = meant.advice
			}
		}
	}
	if advice == "" {
		return ""
	}
	return fmt.Sprintf("%s is read as this very text; %s. If the text is meant, put it in quotes", text, advice)
}

var (
	percentage = regexp.MustCompile(`^[^\pL$*]*\d ?%(?: ?(?:[,)\]]|\.\.|and )[^$*]*)?$`)
	span       = regexp.MustCompile(`^\d[\d.,]*[-–]\d[\d.,]*$`)
)

// doubtOfNumber explains a percentage among whole numbers, and a result such as 3-5.
func (c *Column) doubtOfNumber(cell sheet.Cell) string {
	switch shown := cmp.Or(cell.Shown, cell.Text); {
	case c.Role == Test && c.Holds == Whole && strings.Contains(shown, "%") && percentage.MatchString(shown):
		return "this column holds whole numbers, and 5% is 0.05; if it counts in percent, leave out the %"
	case c.Role == Result && c.Holds != Text && span.MatchString(cell.Text):
		return cell.Text + " is read as a subtraction; a result is one value"
	}
	return ""
}
