package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
)

// A condition is one test of a cell, completed with the column's subject: `> 5` gives `o.grams > 5`.
type condition struct {
	source string
	value  string // the right side, if source is `subject == value` and value can be an element of a list

	operator, operand string // set if the test is one comparison. For not(…), the operator is "!="
}

// choices reads the alternatives of a cell, or of a not(…).
//
// choices = all { ( "," | "or" ) all } .
func (r *reader) choices() (choices []condition, err error) {
	for more := true; more; more = r.acceptComma() || r.acceptWord("or") {
		c, err := r.allOf()
		if err == nil && len(choices) > 0 {
			err = checkChoices(choices[len(choices)-1], c)
		}
		if err != nil {
			return nil, err
		}
		if last := len(choices) - 1; last >= 0 && (coverEverything(choices[last], c) || coverEverything(c, choices[last])) {
			r.warning = cmp.Or(r.warning, alwaysHolds)
		}
		choices = append(choices, c)
	}
	return choices, nil
}

// anyOf returns the source of a condition that holds if any of choices does. It joins them with
// `or`, except that several tests for equality with the column's value x become `x in [a, b]`.
func (r *reader) anyOf(choices []condition) string {
	var sources, values []string
	for _, c := range choices {
		sources, values = append(sources, c.source), append(values, c.value)
	}
	if len(values) > 1 && !slices.Contains(values, "") {
		return r.Subject + " in [" + strings.Join(values, ", ") + "]"
	}
	return strings.Join(sources, " or ")
}

// all = test { "and" test } .
func (r *reader) allOf() (condition, error) {
	all, err := r.test()
	sources := []string{all.source}
	for err == nil && r.acceptWord("and") {
		all, err = r.test()
		sources, all = append(sources, all.source), condition{}
	}
	all.source = strings.Join(sources, " and ")
	return all, err
}

func (r *reader) acceptWord(word string) bool {
	r.skipSpace()
	start := r.rest
	if start != "" {
		found, _ := r.token(false, false)
		if found == word {
			return true
		}
	}
	r.rest = start
	return false
}

// test = "not" "(" choices ")" | text | comparison | range | condition on $ | value .
func (r *reader) test() (condition, error) {
	r.skipSpace()
	if opening := startsNot.FindString(r.rest); opening != "" {
		r.take(len(opening))
		return r.negation()
	}
	r.respellWord()
	if r.isBare() {
		value, err := r.text()
		return r.equals(value), err
	}
	tokens, err := r.tokens(true)
	switch {
	case err != nil:
		return condition{}, err
	case len(tokens) == 0:
		return condition{}, errMissingValue
	case isComparison(tokens[0]):
		return condition{source: r.Subject + " " + r.spell(tokens), operator: tokens[0].text, operand: r.spell(tokens[1:])}, nil
	case tokens[0].text == "not" && len(tokens) > 1 && isComparison(tokens[1]):
		return condition{source: r.Subject + " " + r.spell(tokens)}, nil
	case slices.ContainsFunc(tokens, func(t token) bool { return t.text == "$" }), r.Holds != Bool && outermost(tokens, isComparison) >= 0:
		return condition{source: r.group(tokens, isChoice)}, nil
	case tokens[0].text == "not" && r.Holds != Bool:
		return condition{}, fmt.Errorf("not needs brackets: not(%s)", r.spell(tokens[1:]))
	}
	if err := r.otherRange(tokens); err != nil {
		return condition{}, err
	}
	if source := r.inRange(tokens); source != "" {
		return condition{source: source}, nil
	}
	if tokens[0].text == "[" && r.Holds != List {
		return condition{source: r.Subject + " in " + r.spell(tokens)}, nil
	}
	return r.equals(r.group(tokens, func(t token) bool { return isChoice(t) || isComparison(t) || t.text == "not" })), nil
}

var comparingWord = regexp.MustCompile(`^(?i)(not\s+)?(?:(contains|starts ?with|ends ?with|says|matches)[\s\pZ]*["'\x60“”„‘’‚«]|(in)\s*\[)`)

// respellWord corrects the operator of a test such as `Starts with "x"` to `startsWith`. Otherwise the test would be read as text.
func (r *reader) respellWord() {
	at := comparingWord.FindStringSubmatchIndex(r.rest)
	if at == nil {
		return
	}
	end := max(at[5], at[7])
	if words := withCapital.Replace(strings.ToLower(r.rest[:end])); words != r.rest[:end] {
		r.rest = words + r.rest[end:]
	}
}

var withCapital = strings.NewReplacer(" with", "With", "with", "With")

func (r *reader) negation() (condition, error) {
	r.nesting++
	if r.nesting > syntax.MaxNesting {
		return condition{}, fmt.Errorf("this is nested more than %d deep", syntax.MaxNesting)
	}
	choices, err := r.choices()
	inside := r.anyOf(choices)
	r.nesting--
	if err == nil && !r.accept(")") {
		err = errOpenBracket
	}
	return condition{source: "not (" + inside + ")", operator: "!=", operand: inside}, err
}

func (r *reader) equals(value string) condition {
	switch {
	case value == "nil":
		return condition{source: r.Subject + " == nil"}
	case r.Holds == Bool && value == "true":
		return condition{source: r.Subject}
	case r.Holds == Bool && value == "false":
		return condition{source: "not " + r.Subject}
	}
	return condition{source: r.Subject + " == " + value, value: value}
}

// inRange returns the source of a test that the column's value is in the range that tokens spell,
// such as 1..5 or (1..5]. A round bracket excludes the end beside it. It returns "" if tokens are
// not a range.
func (r *reader) inRange(tokens []token) string {
	isDots := func(t token) bool { return t.text == ".." || t.text == "..<" }
	if outermost(tokens, isDots) >= 0 {
		return r.Subject + " in " + r.spell(tokens)
	}
	last := len(tokens) - 1
	if !tokens[0].opens() || outermost(tokens, token.closes) != last {
		return ""
	}
	dots := 1 + outermost(tokens[1:last], isDots)
	if dots == 0 {
		return ""
	}
	low, high := r.spell(tokens[1:dots]), r.spell(tokens[dots+1:last])
	through, below := "..", " <= "
	if tokens[last].text == ")" || tokens[dots].text == "..<" {
		through, below = "..<", " < "
	}
	if tokens[0].text == "(" {
		return r.Subject + " > " + low + " and " + r.Subject + below + high
	}
	return r.Subject + " in " + low + through + high
}

// group writes tokens as source, in parentheses if bindsWeakly holds for a token outside all brackets.
func (r *reader) group(tokens []token, bindsWeakly func(token) bool) string {
	if outermost(tokens, bindsWeakly) >= 0 {
		return "(" + r.spell(tokens) + ")"
	}
	return r.spell(tokens)
}

func isChoice(t token) bool     { return t.text == "?" }
func isComparison(t token) bool { return syntax.OpOf(t.text).IsComparison() }
