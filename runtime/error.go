package rulegen

import (
	"math"
	"strconv"
	"unicode/utf8"
)

// Error is the error of a rule, a rule set or a step of a flow.
type Error struct {
	File string // the .rules file of the expression that failed
	Line int    // that expression's line
	Rule string // the label of the rule being tried, if it has one
	Err  error  // the cause: an error of this package, or the error of a Go call
}

func (e *Error) Error() string {
	where := e.File + ":" + strconv.Itoa(e.Line) + ": "
	if e.Rule == "" {
		return where + e.Err.Error()
	}
	return where + labelled{e.Rule, e.Err}.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Fail returns an *Error. It is never inlined, which keeps each check in generated code small.
//
//go:noinline
func Fail(file string, line int, rule string, cause error) error {
	return &Error{File: file, Line: line, Rule: rule, Err: cause}
}

// InRule returns err, the error of a let or of a called rule, with the label of the rule that was
// being tried. If err already has a label, the message shows both.
func InRule(rule string, err error) error {
	inner, ok := err.(*Error)
	if !ok || rule == "" {
		return err
	}
	outer := *inner
	outer.Rule = rule
	if inner.Rule != "" {
		outer.Err = labelled{inner.Rule, inner.Err}
	}
	return &outer
}

type labelled struct {
	rule  string
	cause error
}

func (l labelled) Error() string { return `rule "` + l.rule + `": ` + l.cause.Error() }
func (l labelled) Unwrap() error { return l.cause }

// InElement adds the element that a loop was at to the message of cause, as in ", at o.Items[2]".
// path is the list as the rule wrote it.
//
//go:noinline
func InElement(cause error, path string, position int) error {
	return located{cause, path + "[" + strconv.Itoa(position) + "]"}
}

type located struct {
	cause   error
	element string
}

func (l located) Error() string { return l.cause.Error() + ", at " + l.element }
func (l located) Unwrap() error { return l.cause }

// Cause is an error that consists only of its message, so it can be a constant.
type Cause string

func (c Cause) Error() string { return string(c) }

// Causes to look for with errors.Is.
const (
	ErrOverflow       Cause = "overflow"
	ErrDivisionByZero Cause = "division by zero"
	ErrNegativeShift  Cause = "negative shift"
	ErrNotANumber     Cause = "not a number"
	// ErrMissing matches a nil pointer, an absent key and an index out of range.
	ErrMissing Cause = "missing value"
)

// Missing is a cause that says which value is not there, such as "o.Customer is nil".
type Missing string

func (m Missing) Error() string { return string(m) }

// Is reports whether target is ErrMissing.
func (Missing) Is(target error) bool { return target == ErrMissing }

// NoTextKey returns the error for a string key that is not in a map. path is the map as the rule
// wrote it.
func NoTextKey(path, key string) error {
	return Missing(path + " has no key " + quoteBriefly(key))
}

// NoKey returns the error for an integer key that is not in a map. path is the map as the rule
// wrote it.
func NoKey[T Integer](path string, key T) error {
	return Missing(path + " has no key " + FormatInt(key))
}

// NoIndex returns the error for an index that is out of range. path is the list as the rule wrote
// it.
func NoIndex[T Integer](path string, index T, length int) error {
	return Missing("index " + FormatInt(index) + " is out of range: " + path + " has length " + strconv.Itoa(length))
}

// IntDoesNotFit returns the error for a value that is out of range for the Go type called typeName.
func IntDoesNotFit[T Integer](value T, typeName string) error {
	text := FormatInt(value) + " does not fit in " + typeName
	if typeName == "int64" { // rules compute in int64 without naming it, so say what happened
		text = "overflow: " + text
	}
	return doesNotFit(text)
}

// BadFloat returns ErrNotANumber if x is NaN, and otherwise ErrOverflow.
func BadFloat(x float64) error {
	if math.IsNaN(x) {
		return ErrNotANumber
	}
	return ErrOverflow
}

type doesNotFit string

func (d doesNotFit) Error() string      { return string(d) }
func (doesNotFit) Is(target error) bool { return target == ErrOverflow }

// quoteBriefly quotes at most the first 64 bytes of text, so that a huge input gives a short
// message.
func quoteBriefly(text string) string {
	const limit = 64
	if len(text) <= limit {
		return strconv.Quote(text)
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return strconv.Quote(text[:end]) + "..."
}
