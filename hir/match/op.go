package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Op is one operator. Its String method gives a single line, which leaves out the blocks nested in
// the operator.
type Op interface {
	String() string
	blocks() []*Block
}

// Block is a list of operators that run one after another.
type Block []Op

// leaf is embedded in each operator that has no nested blocks.
type leaf struct{}

func (leaf) blocks() []*Block { return nil }

// Search matches len(Seq) bytes at the cursor. Each byte must be in the corresponding set of Seq.
type Search struct {
	leaf
	Seq []pattern.ByteSet
	// Fused says to test the sequence as a whole rather than byte by byte.
	Fused bool
	// Present says that enough text is known to remain, so the length need not be checked.
	Present bool
}

// SearchOneOf matches any one of up to eight byte sequences of equal length. It tests them all at
// once, without a branch for each.
type SearchOneOf struct {
	leaf
	Seqs [][]pattern.ByteSet
}

// SearchWord matches any one of a few texts of up to eight bytes, none of which begins another or
// holds a zero byte. It compares them all with the next eight bytes, without a branch for each.
type SearchWord struct {
	leaf
	Words []string
}

// SearchSet matches one character of a set that reaches beyond ASCII.
type SearchSet struct {
	leaf
	Set pattern.Set
	// Inline says to test a character of one or two bytes without calling the runtime.
	Inline bool
	// Spelled, if set, holds each member as text. The code then compares bytes, and decodes nothing.
	Spelled []string
}

// Assert tests the characters around the cursor.
type Assert struct {
	leaf
	Assertion pattern.Assertion
	// BeforeWord says that the rest of the pattern requires a character of \w next. \b and \B then
	// need to test only the character before the cursor.
	BeforeWord bool
}

// AssertByte is a lookaround of one character, which one byte decides. It requires that the byte
// after the cursor, or with Behind the byte before it, exists and is one of Bytes. With Negated it
// requires the opposite.
type AssertByte struct {
	leaf
	Bytes           pattern.ByteSet
	Behind, Negated bool
}

// SearchBack is [Search] inside a lookbehind: it matches the len(Seq) bytes before the cursor, and
// moves the cursor back over them. Seq is in the order of the text.
type SearchBack struct {
	leaf
	Seq []pattern.ByteSet
}

// SearchSetBack moves the cursor back over one character of Set, inside a lookbehind.
type SearchSetBack struct {
	leaf
	Set pattern.Set
}

// CountSetBack moves the cursor back over repeated characters of Set, inside a lookbehind.
type CountSetBack struct {
	leaf
	Bounds
	Set pattern.Set
}

// Bounds says how often a loop runs.
type Bounds struct {
	Min, Max int // Max may be pattern.Unbounded
	Lazy     bool
	// Possessive says that backtracking never takes back a finished iteration.
	Possessive bool
}

// CountSet repeats one character of a set in a tight loop. If the loop is lazy, Min is 0. If it can
// backtrack and its set reaches beyond ASCII, Min is at most 1.
type CountSet struct {
	Bounds
	Set  pattern.Set
	Scan Scan
	// Guarded, if set, finds the end of the run in place of Scan, and never fails. It is for a greedy
	// loop in which lookarounds may end the run early, as in (?:(?!end).)*. Min is then at most 1.
	Guarded Block
	// Next is the first set of the rest of the pattern, and NextText is the literal that the rest
	// begins with, if any.
	Next     pattern.FirstSet
	NextText string
	// Seek, if set, lets backtracking skip the positions at which the rest of the pattern cannot
	// match.
	Seek *Seek
	// Leading marks a loop that is the first operator to consume text. If an attempt fails, so
	// would every attempt that starts later in the run that this loop consumed, and the search
	// skips those starts.
	Leading bool
	// Located, unless it is 0, says that an earlier [Locate] has computed the position mask of Set.
	// It is the index of that mask plus 1.
	Located int
	// Inline says to test characters of one and two bytes without calling the runtime.
	Inline bool
}

// CountsChars reports whether the loop must count characters to check its bounds, because its
// members vary in width.
func (c *CountSet) CountsChars() bool {
	return c.Guarded == nil && !c.Set.IsASCII() && (c.Min > 1 || c.Max != pattern.Unbounded)
}

// Locate computes a position mask for each of Sets, if the text is short and ASCII. Later loops
// read the ends of their runs from those masks. Locate never fails.
type Locate struct {
	leaf
	Sets []pattern.ByteSet
	// Line says that the masks cover up to 255 bytes, and not 63. Such masks are slower to read.
	Line bool
}

// Scan is a way to find the end of a run, which is a stretch of text made only of members of a
// loop's set.
type Scan uint8

// The ways to find the end of a run.
const (
	ScanEach      Scan = iota // a loop over bytes or characters
	ScanToEnd                 // every byte is a member, so the run ends with the text
	ScanToByte                // one byte ends the run: test eight at a time, then call IndexByte
	ScanToEither              // two bytes end the run: test eight at a time, then call a kernel
	ScanToControl             // only spaces and control bytes end the run: as ScanToEither
	ScanVector                // a vector kernel
)

// Seek tells a backtracking loop over a set how to find the next position at which the rest of the
// pattern is worth trying.
type Seek struct {
	// Bytes is for a greedy loop, which gives back text until the cursor is at one of Bytes.
	Bytes pattern.ByteSet
	// These are for a lazy loop. It moves on to the next occurrence of Text. If Text is empty, it
	// moves to Offset bytes before the end of the run that the loop Over would consume.
	Text   string
	Over   *CountSet
	Offset int
	// Horizon, unless it is 0, limits the run of Over to that many bytes.
	Horizon int
}

// CountSeq greedily repeats a fixed sequence in a tight loop.
type CountSeq struct {
	leaf
	Bounds
	Seq []pattern.ByteSet
}

// Count is the general loop, which repeats Body. When backtracking abandons an iteration, Undo
// resets the groups that the iteration recorded.
type Count struct {
	Bounds
	Body, Undo Block
}

// Try runs Body as a level, which is a scope with a checkpoint of the cursor. The level succeeds at
// the end of Body, or by a [Pop]. If Body fails, control goes to the [Condition] directly after the
// Try or, without one, fails in the enclosing level.
//
// A Try of any Kind but Branches has no Condition, and only the first match of its Body counts.
type Try struct {
	Body Block
	Kind TryKind
	// Negated makes a lookahead or a lookbehind succeed if Body fails, and fail if Body matches.
	Negated bool
	Tree    *pattern.Node // the lookaround or the atomic group that the Try was lowered from, if any
}

// TryKind says what a [Try] does with the cursor and with the untried choices of its Body, once the
// Body has matched.
type TryKind uint8

// The kinds of Try.
const (
	Branches   TryKind = iota // keeps both
	Atomic                    // keeps the cursor, and forgets the choices
	Lookahead                 // puts the cursor back, and forgets the choices
	Lookbehind                // as Lookahead, with a Body that reads from right to left
)

// IsLookaround reports whether op is a [Try] that leaves the cursor where it was, or an [AssertByte].
func IsLookaround(op Op) bool {
	try, isTry := op.(*Try)
	_, isByte := op.(*AssertByte)
	return isByte || isTry && (try.Kind == Lookahead || try.Kind == Lookbehind)
}

// Condition branches on the result of the [Try] before it. On success it runs OK, which ends in a
// Pop. On failure it moves the cursor back to the Try's checkpoint, runs Fail, and goes on to the
// next operator.
type Condition struct {
	OK, Fail Block
	// Final says that once the Try has succeeded, no later branch could lead to a match, so
	// backtracking need not come back here.
	Final bool
}

// Pop leaves the innermost level early, as a success or as a failure.
type Pop struct {
	leaf
	OK bool
}

// Dispatch is an alternation that picks its arm by the next byte. Like a [Try], it is a level.
type Dispatch struct {
	Arms []*Arm
	// Listed says that the generated switch lists the bytes of each arm. Otherwise it looks the
	// byte up in a table.
	Listed bool
}

// Way is the set of bytes that lead a [Dispatch] to the arm with index Arm, or to failure if Arm is
// -1.
type Way struct {
	Bytes pattern.ByteSet
	Arm   int
}

// Ways groups the 256 byte values by the first arm of d that accepts them, with one more group for
// those that no arm accepts. widest is the largest group, which becomes the default case of the
// switch, and others holds the remaining non-empty groups.
func (d *Dispatch) Ways() (others []Way, widest Way) {
	left := pattern.ByteSet{}.Not()
	for i, arm := range d.Arms {
		others, left = append(others, Way{arm.Bytes.Intersect(left), i}), left.Intersect(arm.Bytes.Not())
	}
	others = append(others, Way{left, -1})
	widest = slices.MaxFunc(others, func(a, b Way) int { return a.Bytes.Len() - b.Bytes.Len() })
	return slices.DeleteFunc(others, func(way Way) bool { return way == widest || way.Bytes.Len() == 0 }), widest
}

// Arm is one branch of a [Dispatch]. The Dispatch starts with the first arm whose Bytes hold the
// next byte.
type Arm struct {
	Bytes pattern.ByteSet
	End   bool // the arm can also match at the end of the text
	// If Body fails, Undo resets its groups, and the arm with index Next is tried. Next is 0 if no
	// later arm could match.
	Body, Undo Block
	Next       int
	Final      bool // once Body has matched, no later arm could lead to a match
}

// Part is a block that becomes a Go function of its own. Parts with the same code share one
// function within a file. Backtracking can return into a Part, as into any other operator.
type Part struct {
	Body Block
	Tree *pattern.Node // what Body was lowered from
	// FirstGroup is the lowest-numbered group that Body records, or 0 if it records none.
	FirstGroup int
}

// Define copies the value of the symbol From to the symbol To.
type Define struct {
	leaf
	To, From Symbol
}

// Symbol names a value of the matcher: either one position, or the starts and ends of the groups
// First to Last.
type Symbol struct {
	Kind        SymbolKind
	First, Last int
	Loop        int // for the kind Saved, the number of the loop that saved the groups
}

// SymbolKind is what a Symbol stands for.
type SymbolKind uint8

// The kinds of Symbol.
const (
	Cursor SymbolKind = iota // the current position
	Anchor                   // the position at which group First was opened
	None                     // the value of groups that took no part in the match
	Groups                   // the groups as a match will report them
	Saved                    // Groups as they were when the current iteration began
)

// Pack closes a group: it records the text from the group's [Anchor] to the cursor.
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

// Recognize runs a [Recognizer] over the whole text, and returns its answer from the routine.
type Recognize struct {
	leaf
	Recognizer *Recognizer
	// Packed says that all the transitions for one byte class share a machine word, so that a step
	// is one shift.
	Packed bool
	// Paired says that the table has a column for each pair of byte classes, so that a step reads two
	// bytes.
	Paired bool
}

// FixedFormat ends a routine for MatchString, and gives its answer: whether the whole text consists of
// the fields. A field is one byte of a set, or a choice among sequences as in [SearchOneOf].
type FixedFormat struct {
	leaf
	Fields [][][]pattern.ByteSet
}

// Length returns the length in bytes of every text that has the format.
func (f *FixedFormat) Length() (length int) {
	for _, seqs := range f.Fields {
		length += len(seqs[0])
	}
	return length
}

// Words matches the preferred word of a dictionary at the cursor. If Find is set, it searches for
// the leftmost word from the cursor on.
type Words struct {
	leaf
	Dictionary *Trie
	Find       bool
}

// Handover leaves the rest of the search to the Engine.
type Handover struct{ leaf }

func (c *Count) blocks() []*Block     { return []*Block{&c.Body, &c.Undo} }
func (c *CountSet) blocks() []*Block  { return []*Block{&c.Guarded} }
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

// Has reports whether b holds an operator of type Kind, at any depth.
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
