package matching

import "strconv"

// Assertion is a test of the characters just before and just after a position, such as ^ or \b.
//
//rulegen:partial
type Assertion uint8

// The assertions. Generated programs hold these numbers, so a new kind goes at the end.
const (
	BeginText Assertion = iota
	EndText
	BeginLine
	EndLine
	WordBoundary
	NoWordBoundary
)

// Context is all that an [Assertion] needs to know about one neighbouring character. A DFA state
// remembers the Context of the character last read, which is known as its look-behind context.
type Context uint8

// The contexts.
const (
	OtherContext   Context = iota // any character that is not named below
	EdgeContext                   // no character: the text begins or ends here
	NewlineContext                // \n
	WordContext                   // a character of \w
	ContextCount                  // how many contexts there are
)

// Holds reports whether the assertion is true between two characters with the given contexts.
// Automata test their assertions here, at generation time and at run time.
func (a Assertion) Holds(behind, ahead Context) bool {
	switch a {
	case BeginText:
		return behind == EdgeContext
	case EndText:
		return ahead == EdgeContext
	case BeginLine:
		return behind == EdgeContext || behind == NewlineContext
	case EndLine:
		return ahead == EdgeContext || ahead == NewlineContext
	case WordBoundary:
		return (behind == WordContext) != (ahead == WordContext)
	case NoWordBoundary:
		return (behind == WordContext) == (ahead == WordContext)
	}
	panic(unknownAssertion(a))
}

// Inspects returns the kind of neighbouring character that a looks for: EdgeContext for \A and \z,
// NewlineContext for the start or end of a line, and WordContext for \b and \B.
func (a Assertion) Inspects() Context {
	switch a {
	case BeginText, EndText:
		return EdgeContext
	case BeginLine, EndLine:
		return NewlineContext
	case WordBoundary, NoWordBoundary:
		return WordContext
	}
	panic(unknownAssertion(a))
}

// looksAhead reports whether the assertion depends on the character after its position.
func (a Assertion) looksAhead() bool { return a != BeginText && a != BeginLine }

// unknownAssertion is the value of the panic for a kind of assertion that a switch has no case for.
type unknownAssertion Assertion

func (a unknownAssertion) Error() string { return "rulegen: unknown assertion " + strconv.Itoa(int(a)) }

// holdsAt reports whether the assertion is true at position i of s.
func (a Assertion) holdsAt(s string, i int) bool { return a.Holds(contextAt(s, i-1), contextAt(s, i)) }

// contextAt returns the context of the byte at position i, which may lie outside s.
func contextAt(s string, i int) Context {
	if uint(i) >= uint(len(s)) {
		return EdgeContext
	}
	return Context(byteContexts[s[i]] - '0')
}

// byteContexts holds the [Context] of each byte, as a digit.
const byteContexts = "" +
	"0000000000200000000000000000000000000000000000003333333333000000" +
	"0333333333333333333333333330000303333333333333333333333333300000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

// IsWord reports whether s has a byte of \w at position i, which may lie outside s.
func IsWord(s string, i int) bool {
	return uint(i) < uint(len(s)) && byteContexts[s[i]] == '0'+byte(WordContext)
}
