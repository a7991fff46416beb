package ir

import (
	"go/types"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// FoldOp says how a [Fold] combines values.
type FoldOp int

// The operations of a [Fold]. Its Value is a bool for FoldAny, FoldAll and FoldCount, has the type
// of the result for FoldSum, FoldMin and FoldMax, and otherwise has the type [Fold.ElementType].
const (
	FoldAny   FoldOp = iota // stops at the first true value
	FoldAll                 // stops at the first false value
	FoldCount               // an int: the number of true values
	FoldSum                 // from zero, in int64, Decimal or Real, adding and failing as an [Arith] does
	FoldMin                 // as [FuncMin]; fails if there is no value
	FoldMax                 // as [FuncMax]; fails if there is no value
	FoldList                // a new slice, never nil
	FoldMap                 // a new map from each Key to its Value; fails if a key is repeated or is NaN
	FoldGroup               // a new map from each Key to a slice of its values; fails if a key is NaN
)

// MaxListValues limits the length of a list that rules make, so that a short rule cannot exhaust memory.
const MaxListValues = rulegen.MaxListValues

// Fold is every form with `for`: it runs its loops, computes Value for each element of the innermost
// loop, and combines the values by Op. [Children] gives the order of evaluation.
type Fold struct {
	Node
	Op FoldOp
	// Previous and Start are `with Previous = Start`, or nil. Previous holds Start at first, and
	// then the latest Value, whose type it has. Only a FoldList has them. It fails if a Value is
	// a list, text or decimal that has grown past its limit.
	Previous *Var
	Start    Expr
	Loop            // the outermost loop
	Inner    []Loop // the further loops, each inside the one before it
	Key      Expr   // for FoldMap and FoldGroup; Go's == must be the equality of rules for it
	Value    Expr
	// ByInstant says that Key is loose text. Keys that spell the same time are then one key, in its first spelling.
	ByInstant bool
	// Order holds the keys by which a FoldList is sorted, stably, once all its values are computed.
	Order []SortKey
}

// Loop is one `for Var in Over if Filter` of a [Fold]. Over, a slice, an array or a [Range], is
// evaluated each time that the loop starts. Elements for which Filter is false are skipped.
type Loop struct {
	Var    *Var
	Over   Expr
	Filter Expr // may be nil
}

// SortKey is one key after `order by`. Value is a number, text, duration, time or date, or has the
// type any. Sorting fails if a key is NaN, or if two keys of type any cannot be compared.
type SortKey struct {
	Value      Expr
	Descending bool
}

// Range is the int64 values from Lo to Hi, both included, and stands only as the Over of a
// [Loop]. Typ is int64. Hi may be the greatest int64, so a loop must not step past it.
type Range struct {
	Node
	Lo, Hi Expr
}

// Loops returns all loops of e, the outermost first.
func (e *Fold) Loops() []*Loop {
	loops := []*Loop{&e.Loop}
	for i := range e.Inner {
		loops = append(loops, &e.Inner[i])
	}
	return loops
}

// IsSimple reports whether e has one loop, and no other operands than its Over, Filter and Value.
func (e *Fold) IsSimple() bool {
	return e.Inner == nil && e.Start == nil && e.Key == nil && e.Order == nil
}

// IsLimited reports whether e fails when it collects more than [MaxListValues] values. A simple fold
// over a list does not, since its result is no longer than that list.
func (e *Fold) IsLimited() bool {
	_, counts := e.Over.(*Range)
	return e.Op >= FoldList && (counts || !e.IsSimple())
}

// ElementType returns the type in which a FoldList, FoldMap or FoldGroup stores each Value.
func (e *Fold) ElementType() types.Type {
	if e.Op == FoldGroup {
		return Elem(Elem(e.Typ))
	}
	return Elem(e.Typ)
}

// VarFrom returns the variable that takes its values from the operand of e that operand points to,
// or nil. That variable is in scope for all later operands.
func (e *Fold) VarFrom(operand *Expr) *Var {
	if operand == &e.Start {
		return e.Previous
	}
	for _, loop := range e.Loops() {
		if operand == &loop.Over {
			return loop.Var
		}
	}
	return nil
}

// operands is [Children] for a Fold.
func (e *Fold) operands(visit func(*Expr)) {
	optional := func(operand *Expr) {
		if *operand != nil {
			visit(operand)
		}
	}
	optional(&e.Start)
	for _, loop := range e.Loops() {
		visit(&loop.Over)
		optional(&loop.Filter)
	}
	optional(&e.Key)
	visit(&e.Value)
	for i := range e.Order {
		visit(&e.Order[i].Value)
	}
}
