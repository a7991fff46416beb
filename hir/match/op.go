package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Op is one operator. Its String is one line, without the blocks inside it.
type Op interface {
	String() string
	blocks() []*Block
}

// Block is operators that run in turn.
type Block []Op

// leaf is embedded by the operators that hold no others.
type leaf struct{}

func (leaf) blocks() []*Block { return nil }

// Search matches a fixed number of bytes at the cursor, each in its set of Seq.
type Search struct {
	leaf
	Seq []pattern.ByteSet
	// Fused says to test the sequence as a whole rather than byte by byte.
	Fused bool
	// Present says that the text is known to be long enough.
	Present bool
}

// SearchOneOf matches any of up to eight sequences of one length, without a branch for each.
type SearchOneOf struct {
	leaf
	Seqs [][]pattern.ByteSet
}

// SearchSet matches one character of a set that reaches beyond ASCII.
type SearchSet struct {
	leaf
	Set pattern.Set
}

// Assert tests the characters around the cursor.
type Assert struct {
	leaf
	Assertion pattern.Assertion
	// BeforeWord says that what follows will insist on a character of \w.
	BeforeWord bool
}

// Bounds says how often a loop runs.
type Bounds struct {
	Min, Max int // Max may be pattern.Unbounded
	Lazy     bool
	// Possessive says that a finished iteration is never taken back.
	Possessive bool
}

// CountSet repeats one character of a set in a tight loop. A lazy one has a
// Min of 0, and one beyond ASCII that may give back has a Min of at most 1.
type CountSet struct {
	leaf
	Bounds
	Set  pattern.Set
	Scan Scan
	// Next describes what follows, and NextText is the literal that it begins with.
	Next     pattern.FirstSet
	NextText string
	// Seek, if set, passes over the iterations after which Next cannot match.
	Seek *Seek
	// Leading marks the first thing that an attempt consumes. If the attempt
	// fails, so would any that starts later in the same run.
	Leading bool
	// Located, unless it is 0, is the number from 1 of the set among the Sets of a Locate.
	Located int
}

// CountsChars reports whether the loop's bounds cannot be checked by counting bytes.
func (c *CountSet) CountsChars() bool {
	return !c.Set.IsASCII() && (c.Min > 1 || c.Max != pattern.Unbounded)
}

// Locate finds the members of each class, if the text is short and ASCII. It always succeeds.
type Locate struct {
	leaf
	Sets []pattern.ByteSet
}

// Scan is a way to find the end of a run.
type Scan uint8

// The ways to find the end of a run.
const (
	ScanEach      Scan = iota // a loop over bytes or characters
	ScanToEnd                 // nothing ends the run
	ScanToByte                // one byte ends it: eight at a time, then IndexByte
	ScanToEither              // two bytes end it: eight at a time, then a kernel
	ScanToControl             // only spaces and controls end it: likewise
	ScanVector                // a vector kernel
)

// Seek finds the next place worth trying for a loop that has a choice.
type Seek struct {
	// A greedy loop gives back up to the last of Bytes.
	Bytes pattern.ByteSet
	// A lazy loop moves to the next Text or, without one, to Offset bytes
	// before the end of the run of Over.
	Text   string
	Over   *CountSet
	Offset int
	// Horizon, unless it is 0, is for how many bytes the run of Over is followed.
	Horizon int
}

// CountSeq greedily repeats a fixed sequence in a tight loop.
type CountSeq struct {
	leaf
	Bounds
	Seq []pattern.ByteSet
}

// Count repeats Body. Undo runs when an iteration is abandoned.
type Count struct {
	Bounds
	Body, Undo Block
}

// Try opens a level with a checkpoint. The level succeeds at the end of Body
// or by a Pop. Its failure goes to a Condition that follows directly, or else
// to the enclosing level.
type Try struct{ Body Block }

// Condition branches on the Try before it. OK ends in a Pop. Fail runs from
// that Try's checkpoint, and then the block goes on.
type Condition struct {
	OK, Fail Block
	// Final says that once the Try has succeeded, Fail could not help.
	Final bool
}

// Pop leaves the innermost level early, as a success or as a failure.
type Pop struct {
	leaf
	OK bool
}

// Dispatch is a level that picks among its arms by the next byte.
type Dispatch struct {
	Arms []*Arm
	// Listed says to compare the byte with those of the arms, and not to look it up in a table.
	Listed bool
}

// Way is the bytes that lead a Dispatch to one arm, or to failure if Arm is -1.
type Way struct {
	Bytes pattern.ByteSet
	Arm   int
}

// Ways returns the way that most bytes take, and the others.
func (d *Dispatch) Ways() (others []Way, widest Way) {
	left := pattern.ByteSet{}.Not()
	for i, arm := range d.Arms {
		others, left = append(others, Way{arm.Bytes.Intersect(left), i}), left.Intersect(arm.Bytes.Not())
	}
	others = append(others, Way{left, -1})
	widest = slices.MaxFunc(others, func(a, b Way) int { return a.Bytes.Len() - b.Bytes.Len() })
	return slices.DeleteFunc(others, func(way Way) bool { return way == widest || way.Bytes.Len() == 0 }), widest
}

// Arm is one branch of a Dispatch, which goes to the first arm that fits.
type Arm struct {
	Bytes pattern.ByteSet
	End   bool // it also fits at the end of the text
	// Undo runs when Body is abandoned for arm Next. Next is 0 where no later arm could fit.
	Body, Undo Block
	Next       int
	Final      bool // as in Condition
}

// Part is operators that are written as a function of their own, once for all
// the places in a file that have the same. Its choices can be resumed like any other.
type Part struct {
	Body Block
	Tree *pattern.Node // what Body was lowered from
	// FirstGroup is the least of the groups that Body records, or 0.
	FirstGroup int
}

// Define gives a symbol the value of another.
type Define struct {
	leaf
	To, From Symbol
}

// Symbol is a position, or the spans of the groups First to Last.
type Symbol struct {
	Kind        SymbolKind
	First, Last int
	Loop        int // for Saved: which Count it belongs to
}

// SymbolKind is what a Symbol stands for.
type SymbolKind uint8

// The kinds of Symbol.
const (
	Cursor SymbolKind = iota // the current position
	Anchor                   // where group First was opened
	None                     // spans that took no part in the match
	Groups                   // the spans that a match reports
	Saved                    // Groups as they were when the current iteration began
)

// Pack records the text from the group's anchor to the cursor.
type Pack struct {
	leaf
	Group int
	Name  string
}

// Automaton runs a DFA from the cursor to the end of its preferred match.
type Automaton struct {
	leaf
	DFA *DFA
}

// Recognize answers for the whole text with a Recognizer.
type Recognize struct {
	leaf
	Recognizer *Recognizer
	// Packed says that a class's transitions share a machine word, so that a step is a shift.
	Packed bool
}

// Words matches the preferred word of a dictionary at the cursor or, with
// Find, the first from there on.
type Words struct {
	leaf
	Dictionary *Trie
	Find       bool
}

// Handover leaves the rest of the search to the Engine.
type Handover struct{ leaf }

func (c *Count) blocks() []*Block     { return []*Block{&c.Body, &c.Undo} }
func (t *Try) blocks() []*Block       { return []*Block{&t.Body} }
func (p *Part) blocks() []*Block      { return []*Block{&p.Body} }
func (c *Condition) blocks() []*Block { return []*Block{&c.OK, &c.Fail} }

func (d *Dispatch) blocks() (blocks []*Block) {
	for _, arm := range d.Arms {
		blocks = append(blocks, &arm.Body, &arm.Undo)
	}
	return blocks
}

// Rewrite replaces b and each block inside it by what change returns, inner blocks first.
func (b *Block) Rewrite(change func(Block) Block) {
	for _, op := range *b {
		for _, inner := range op.blocks() {
			inner.Rewrite(change)
		}
	}
	*b = change(*b)
}

// Walk visits each operator, outer ones first.
func (b Block) Walk(visit func(Op)) {
	for _, op := range b {
		visit(op)
		for _, inner := range op.blocks() {
			inner.Walk(visit)
		}
	}
}

// Any reports whether test holds for some operator.
func (b Block) Any(test func(Op) bool) (found bool) {
	b.Walk(func(op Op) { found = found || test(op) })
	return found
}

// Has reports whether b holds an operator of some kind.
func Has[Kind Op](b Block) bool {
	return b.Any(func(op Op) bool { _, ok := op.(Kind); return ok })
}

// Text returns the sequence as a string if each of its sets is one byte.
func Text(seq []pattern.ByteSet) (string, bool) {
	text := make([]byte, len(seq))
	for i, set := range seq {
		if set.Len() != 1 {
			return "", false
		}
		text[i] = set.First()
	}
	return string(text), true
}
