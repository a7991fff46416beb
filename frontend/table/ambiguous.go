package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/cell"
)

// This file finds the cells that could be translated, but whose writer may have meant something
// else. A cell with two readings is refused. A cell with one reading that looks like a slip gets a warning.

// amountPattern matches a number, a percentage or a length of time, with no sign: 1 000, 4.5% or 1h30m.
const amountPattern = `\.?\d(?:[\d_.,'’dhmsnuµ]|\pZ\d)*(?:\pZ?%)?`

var (
	accountants = regexp.MustCompile(`^\(([\d.,' ]*\d%?)\)$`)
	percentage  = regexp.MustCompile(`^[^\pL$*]*\d ?%(?: ?(?:[,)\]]|\.\.|and )[^$*]*)?$`)
	span        = regexp.MustCompile(`^[-–−]?` + amountPattern + `[-–−]` + amountPattern + `$`)
)

// checkNumber refuses some cells of a column that does not hold text: (5), which accountants write
// for -5; a percentage or a shortened ID among integers; and a result such as 3-5 or 3d-5d.
func (c *Column) checkNumber(content cell.Cell) error {
	switch shown := cmp.Or(content.Shown, content.Text); {
	case content.Text[0] == '(' && !strings.Contains(content.Text, "..") && accountants.MatchString(content.Text):
		return fmt.Errorf("%s could mean %s or -%[2]s; write it without brackets", content.Text, strings.Trim(content.Text, "()"))
	case c.Role == Test && c.Holds == Whole && strings.Contains(shown, "%") && percentage.MatchString(shown):
		return cell.ErrPercentage
	case c.Role == Result && content.Kind == cell.Text && span.MatchString(content.Text):
		return fmt.Errorf("%s could be a range or a subtraction; a result is one value, so write that, or put spaces around the minus", content.Text)
	case c.Holds == Whole:
		return content.CheckShortened()
	}
	return nil
}

// checkCommas refuses a cell that has commas with no space after them both as a decimal mark and
// between values. In a file of semicolons, max(1,2,x) could have two arguments or three.
func (r *reader) checkCommas() error {
	if r.decimalComma == "" || !r.unspacedComma {
		return nil
	}
	return fmt.Errorf("%s could be one number or two, since another comma in this cell ends a value with no space after it; put a space after every comma that ends a value", r.decimalComma)
}

// notationFor returns the notation by which to read a number of the cell. In a column of integers, a
// calculation may have a factor with three decimals, as in limit * 1.250. But a number with a round ending
// may as well count thousands. That ending is 000, as in 1.000 * n, or just 0 in a cell with no names, as in 1.500 * 2.
func (r *reader) notationFor(number string) cell.Notation {
	if r.roundEnding != "" && strings.HasSuffix(number, r.roundEnding) {
		return r.notation.ForIntegers()
	}
	return r.notation
}

// otherRange refuses a range or a list in a notation that means something else in the rules
// language: 1-5 would be -4, 1|2 would be 3, and [1, 5] would be only two values.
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

// checkChoices refuses two neighbouring tests if the comma between them could also mean "and", as in
// `!= 1, != 2`, or could repeat the first test's operator, as in `contains "a", "b"`.
func checkChoices(a, b condition) error {
	switch {
	case a.operator == "!=" && b.operator == "!=" && a.operand != b.operand:
		return errors.New(`a comma means "or", so each of these tests lets through what the other keeps out; put all the values inside one not(…)`)
	case a.operator == "!=" && b.value != "":
		return fmt.Errorf(`this cell would hold for %s, since its comma means "or"; for none of the values, put them all inside not(…), and otherwise put %[1]s first`, b.value)
	case slices.Contains([]string{"contains", "startsWith", "endsWith", "says", "matches"}, a.operator) && b.value != "":
		return fmt.Errorf("%s does not reach past the comma; write %[1]s %s, or put %[2]s first to mean exactly that text", a.operator, b.value)
	}
	return nil
}

// alwaysHolds is the warning for a cell such as `>= 30, < 50`. Such a cell is not refused, since
// tables from other rule engines have it, and there too its comma means "or".
const alwaysHolds = `this cell always holds, since its comma means "or"; for both tests at once, write "and" between them`

// coverEverything reports whether above is a > or >= test and below a < or <= test with a higher
// literal bound, as with `>= 30` and `< 50`. Every value then passes one of the two.
func coverEverything(above, below condition) bool {
	if !strings.HasPrefix(above.operator, ">") || !strings.HasPrefix(below.operator, "<") {
		return false
	}
	low, lowKnown := magnitude(above.operand)
	high, highKnown := magnitude(below.operand)
	return lowKnown && highKnown && low < high
}

// magnitude maps a literal number, duration or date to a float, so that literals of one type can be compared.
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

const (
	// namePattern matches a value that cannot be an ordinary word of a phrase: DE, Germany, 10115, or text in quotes.
	namePattern = `(?:[\p{Lu}\d][^ ]*(?: \p{Lu}[^ ]*)*|["“„][^"“”]*["“”])`

	// phrasePattern matches one or more words.
	phrasePattern = `["“„]?[\pL\d][\pL\pM\d_ .'-]*["“”]?`

	// endPattern matches one end of a range of text: a, 07:30 or 2026-W01.
	endPattern = `[\pL\d](?:[\pL\pM\d_:/+ -]|\.[\pL\d])*`

	listAdvice   = "for any of several values, write them with only commas between"
	negateAdvice = "to negate, write not(…)"
)

// meantAsTests lists the forms of unquoted text that people write for a test, each with what to write instead.
var meantAsTests = []struct {
	*regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^!\pL`), negateAdvice},
	{regexp.MustCompile(`^[^*]*[^*\d]\*$|^\d{2,}\*$|^\*[\pL\d@.][^*]*\*?$|^(?:contains|startsWith|endsWith) `), `for a part of the text, write contains "x", startsWith "x" or endsWith "x"`},
	{regexp.MustCompile(`^(?:not |NOT |!|(?i:(?:all |anything )?except|other than|anything but) )` + namePattern + `$|^Not \p{Lu}[\p{Lu}\d]+$`), negateAdvice},
	{regexp.MustCompile(` (?:and|or) (?:not\(|[<>$]|!=|(?:contains|startsWith|endsWith) ")`), "before another test, put the value in quotes"},
	{regexp.MustCompile(`^[\[(\]]?` + endPattern + `(?:\.\.<? ?|\.\.\.|…| \.\.\. | … )` + endPattern + `[\[\])]?$`), `this column holds text, so for a range write >= "a" and <= "b"`},
	{regexp.MustCompile(`[^ ] (?i:or|and/or|oder) [^ ]|^\p{Lu}{2,3}(?: (?:and|AND) \p{Lu}{2,3})+$|^` + phrasePattern + `(?: ?(?:;|\|\|?) ?` + phrasePattern + `)+$|^\[[^\]]*$`), listAdvice},
}

// openEnded matches the name of a category such as "65 or older", in which "or" offers no second value.
var openEnded = regexp.MustCompile(`^[^ ]+(?: [^ ]+)? (?i:or (?:more|less|fewer|older|younger|later|earlier|above|below|over|under|higher|lower|greater))$`)

// checkText returns an error if text, which a cell has without quotes, has an invisible character
// or was probably not meant literally, as with "any" for a test that always holds.
func (r *reader) checkText(text string) error {
	if err := r.checkVisible(text); err != nil {
		return err
	}
	advice := ""
	switch {
	case r.Optional && (strings.EqualFold(text, "nil") || strings.EqualFold(text, "null")):
		advice = "for a missing value, write nil"
	case r.Role != Test:
	case len(text) <= len("(everything else)") && meantAsAnything.MatchString(text):
		advice = "for anything, write -"
	case r.negatesValue(text):
		advice = negateAdvice
	case strings.ContainsAny(text, "，、；"): // the punctuation of East Asian keyboards
		advice = `for any of several values, write them with "," between`
	case len(text) <= len("31-Mar") && dayAndMonth.MatchString(text):
		advice = "a spreadsheet makes such a date of a code like 3-4, so format the column as text and type the code again"
	case strings.ContainsAny(text, " *!;|[.…") && !openEnded.MatchString(text):
		for _, meant := range meantAsTests {
			if advice == "" && meant.MatchString(text) {
				advice = meant.advice
			}
		}
	}
	if advice == "" {
		return nil
	}
	return fmt.Errorf("%s may not be meant as this very text; %s. If the text is meant, put it in quotes", text, advice)
}

// meantAsSearch matches the start of a search that is written as a call, as in contains("x"), or whose
// pattern has no quotes, as in matches ^\d+. It captures the operator. "matches and candles" is text.
var meantAsSearch = regexp.MustCompile(`(?i)^(?:not )?(?:(contains|startsWith|endsWith|says|matches) ?\(\s*["'\x60“„‘]|(matches)[ (]+(?:/\S|\?|[^ ,]*[\\^$|*+?\[]))`)

// checkSearch returns an error if the unquoted text that comes next in a test was probably meant as a search.
func (r *reader) checkSearch() error {
	if r.Role != Test {
		return nil
	}
	found := meantAsSearch.FindStringSubmatch(r.rest)
	if found == nil {
		return nil
	}
	example := found[1] + ` "x"`
	if strings.EqualFold(found[1]+found[2], "matches") {
		example = "matches `x`, with the pattern between backquotes"
	}
	return fmt.Errorf("%s may not be meant as this very text; for the test write %s. If the text is meant, put it in quotes", r.rest, example)
}

var dayAndMonth = regexp.MustCompile(`^\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$`)

// meantAsAnything matches what people write for a test that always holds, including dashes that only look like "-".
var meantAsAnything = regexp.MustCompile(`^(?:\*|[\p{Pd}−]+|\(?(?i:any|any value|anything|(?:anything |everything )?else|otherwise)\)?)$`)

// negatingWords matches the words that start a test such as "not gold" or "All except gold".
// "Not" is left out, since "Not Found" beside "Found" is the name of a value.
var negatingWords = regexp.MustCompile(`^(?:not|NOT|(?i:(?:all |anything )?except|other than|(?:all|anything) but)) `)

// negatesValue reports whether text is words of negation before a value that the column has elsewhere.
func (c *Column) negatesValue(text string) bool {
	words := negatingWords.FindString(text)
	return words != "" && c.hasValue(text[len(words):])
}

// hasValue reports whether text is a constant of the column's type, or a value in one of its cells.
func (c *Column) hasValue(text string) bool {
	if c.values == nil {
		c.values = map[string]bool{}
		for _, row := range c.table.Rows {
			for value := range strings.SplitSeq(row.At(c.Index).Text, ",") {
				c.values[sheet.Trim(value)] = true
			}
		}
	}
	return c.values[text] || c.Constants[text] != ""
}

// checkVisible refuses the unquoted text of a test if it has a character that cannot be seen,
// other than a space. The test would not hold for the text that it appears to be.
func (r *reader) checkVisible(text string) error {
	if r.Role != Test {
		return nil
	}
	for _, c := range sheet.Trim(text) {
		if c != ' ' && (c < ' ' || c > '~') && unicode.In(c, unicode.Z, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return fmt.Errorf("this text has the invisible character %U; type the text again or, if facts have that character too, put the text in quotes", c)
		}
	}
	return nil
}

// warningOfText returns a warning if text, the unquoted text of a test, has a letter and its accent
// as two characters, and so differs from the word as it is usually typed. Otherwise it returns "".
func (r *reader) warningOfText(text string) string {
	if r.Role == Test && !norm.NFC.IsNormalString(text) && strings.ContainsFunc(text, unicode.IsMark) {
		return fmt.Sprintf("%s has a letter and its accent as two characters, so it differs from the same word as it is usually typed; "+
			"type it again or, if facts are spelled so too, put it in quotes", text)
	}
	return ""
}
