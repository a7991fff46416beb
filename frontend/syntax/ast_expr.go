package syntax

import (
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/rulegen/rulegen/frontend/diag"
)

// An Expr is an expression.
type Expr interface {
	Node
	expr()
}

type (
	// Name is an identifier.
	Name struct {
		diag.Range
		Value string
	}

	// IntLit is an integer of any size. It is never negative: a minus sign is a *Unary.
	IntLit struct {
		diag.Range
		Value *big.Int
	}

	// DecimalLit is a number written with a dot.
	DecimalLit struct {
		diag.Range
		Value *big.Rat
	}

	// DurationLit is a duration such as 1h30m.
	DurationLit struct {
		diag.Range
		Value time.Duration
	}

	// StringLit is text in any of the three kinds of quotes.
	StringLit struct {
		diag.Range
		Value string // with escapes decoded
	}

	// Interpolation is f"text {value} text". Parts alternates between *StringLit and values; the
	// range of each *StringLit includes the braces beside it.
	Interpolation struct {
		diag.Range
		Parts []Expr
	}

	// BoolLit is `true` or `false`.
	BoolLit struct {
		diag.Range
		Value bool
	}

	// NilLit is `nil`.
	NilLit struct{ diag.Range }

	// List is `[Elems]`.
	List struct {
		diag.Range
		Elems []Expr
	}

	// Record is `{...Source, Key: Value, …}`.
	Record struct {
		diag.Range
		Sources []Expr // the values after `...`, whose fields the record copies
		Entries []*Entry
	}

	// Paren is `(X)`.
	Paren struct {
		diag.Range
		X Expr
	}

	// Unary is `Op X`, where Op is OpNot, OpSub or OpAdd.
	Unary struct {
		diag.Range
		Op Op
		X  Expr
	}

	// Binary is `X [not] Op Y [as As]`. An OpRange stands only directly after `in`: in a
	// comparison, a case test or a comprehension; and as the Index of an *Index.
	Binary struct {
		diag.Range
		Op      Op
		OpRange diag.Range // the operator as written, with its `not`
		Negated bool       // only for OpIn, OpContains, OpStartsWith, OpEndsWith, OpSays and OpMatches
		Open    bool       // only for OpRange: it is ..<, and leaves out Y
		X, Y    Expr
		As      *Name // only for OpMatches; nil if omitted
	}

	// Conditional is `Cond ? Then : Else`.
	Conditional struct {
		diag.Range
		Cond, Then, Else Expr
	}

	// Selector is `X.Name`.
	Selector struct {
		diag.Range
		X    Expr
		Name *Name
	}

	// Index is `X[Index]`. If Index is an OpRange, it is a slice: a part of a list or of text.
	Index struct {
		diag.Range
		X, Index Expr
	}

	// Call is `Func(Args)`.
	Call struct {
		diag.Range
		Func Expr
		Args []Expr
	}

	// Comprehension is `Value for … order by Order with Previous = Start group by Group`. Only Value
	// and one loop are required. The checker says which clauses go with which Brackets.
	Comprehension struct {
		diag.Range // includes the brackets
		Brackets   Brackets
		Key        Expr // in `{Key: Value for …}`; otherwise nil
		Value      Expr
		Loops      []*Loop // the outermost first
		Order      []*SortKey
		Previous   *Name
		Start      Expr
		Group      Expr
	}
)

// Brackets says what encloses a [Comprehension].
type Brackets uint8

// The values of Brackets.
const (
	NoBrackets Brackets = iota // it is the only argument of a *Call
	Square                     // it makes a list
	Braces                     // it makes a map
)

// A Loop is `for Var in Over [if Filter]` in a [Comprehension].
type Loop struct {
	Var    *Name
	Over   Expr // may be an OpRange
	Filter Expr // nil if omitted
}

// A SortKey is one of the keys after `order by`.
type SortKey struct {
	Value      Expr
	Descending bool
}

// An Entry is `Key: Value` in a record. A field's name is a *Name.
type Entry struct {
	diag.Range
	Key, Value Expr
}

func (*Name) expr()          {}
func (*IntLit) expr()        {}
func (*DecimalLit) expr()    {}
func (*DurationLit) expr()   {}
func (*StringLit) expr()     {}
func (*Interpolation) expr() {}
func (*BoolLit) expr()       {}
func (*NilLit) expr()        {}
func (*List) expr()          {}
func (*Record) expr()        {}
func (*Paren) expr()         {}
func (*Unary) expr()         {}
func (*Binary) expr()        {}
func (*Conditional) expr()   {}
func (*Selector) expr()      {}
func (*Index) expr()         {}
func (*Call) expr()          {}
func (*Comprehension) expr() {}

// Unparen returns x without the parentheses around it.
func Unparen(x Expr) Expr {
	for {
		paren, ok := x.(*Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}

// RangeOf returns the source range of the character or escape that gave the byte at offset in
// s.Value.
func (s *StringLit) RangeOf(offset int) diag.Range {
	text := s.Text()
	quote, rest := text[0], text[1:len(text)-1]
	for rest != "" {
		_, written := utf8.DecodeRuneInString(rest)
		decoded := written
		if quote != '`' && rest[0] == '\\' {
			var value string
			value, written = unescape(rest)
			decoded = len(value)
		}
		if offset < decoded || written == 0 {
			start := int(s.End) - 1 - len(rest)
			return s.Source.Range(start, start+written)
		}
		offset -= decoded
		rest = rest[written:]
	}
	return s.Source.Range(int(s.End)-1, int(s.End))
}

// unescape decodes the escape that text starts with and returns its length, or 0 if it is invalid.
// Either quote may be escaped in either kind of string.
func unescape(text string) (value string, length int) {
	quote := byte('"')
	if len(text) > 1 && text[1] == '\'' {
		quote = '\''
	}
	r, multibyte, tail, err := strconv.UnquoteChar(text, quote)
	switch {
	case err != nil:
		return "", 0
	case multibyte:
		return string(r), len(text) - len(tail)
	}
	return string([]byte{byte(r)}), len(text) - len(tail)
}

// An Op is an operator. Two spellings of one operator, such as `and` and `&&`, are one Op.
type Op uint8

const (
	NoOp Op = iota
	OpOr
	OpAnd
	OpNot
	OpEqual
	OpNotEqual
	OpLess
	OpLessEqual
	OpGreater
	OpGreaterEqual
	OpIn
	OpContains
	OpStartsWith
	OpEndsWith
	OpSays
	OpMatches
	OpRange    // ..
	OpCoalesce // ??
	OpAdd
	OpSub
	OpBitOr
	OpXor
	OpMul
	OpQuo // /
	OpDiv // div
	OpRem
	OpBitAnd
	OpShiftLeft
	OpShiftRight
	OpPower
)

var opSpellings = [...]string{
	OpOr: "or", OpAnd: "and", OpNot: "not",
	OpEqual: "==", OpNotEqual: "!=", OpLess: "<", OpLessEqual: "<=", OpGreater: ">", OpGreaterEqual: ">=",
	OpIn: "in", OpContains: "contains", OpStartsWith: "startsWith", OpEndsWith: "endsWith", OpSays: "says", OpMatches: "matches",
	OpRange: "..", OpCoalesce: "??", OpAdd: "+", OpSub: "-", OpBitOr: "|", OpXor: "xor",
	OpMul: "*", OpQuo: "/", OpDiv: "div", OpRem: "%", OpBitAnd: "&", OpShiftLeft: "<<", OpShiftRight: ">>",
	OpPower: "**",
}

func (op Op) String() string { return opSpellings[op] }

// IsComparison reports whether op is one of == != < <= > >= in contains startsWith endsWith says matches.
func (op Op) IsComparison() bool { return OpEqual <= op && op <= OpMatches }

// IsOrdering reports whether op is one of < <= > >=.
func (op Op) IsOrdering() bool { return OpLess <= op && op <= OpGreaterEqual }
