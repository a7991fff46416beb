package cond

import (
	"go/types"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern/required"
	"github.com/rulegen/rulegen/ir/valueset"
)

// A Role says which property of an expression a [Fact] stands for.
type Role uint8

// The roles of a fact.
const (
	Value    Role = iota // the expression's value
	Succeeds             // whether the expression gives a value rather than an error
	Computed             // whether the expression, which names a let, has been computed yet
	GateOpen             // whether the expression's gate is open; see gate.go
)

// A Fact is one dimension of the space of inputs: an expression that conditions test, such as
// o.Country or len(o.Items), or a boolean property of such an expression (see [Role]).
type Fact struct {
	ID int // position in [Description.Facts]
	valueset.Scale
	Role Role
	Uses int // how many rules have a condition that depends on the fact
	// Field is set for a Tags fact whose tags are one field of each element, as SKU is in
	// `any(item.SKU == "A" for item in o.Items)`. It is nil if the elements themselves are the
	// tags.
	Field *types.Var

	// Subject is set for a boolean fact that is a search, such as `s contains "x"` or `"vip" in
	// tags`. It is the fact that is searched in: s or tags. For other facts it is nil.
	Subject *Fact
	// Needs lists literals that the Subject must contain for the search to succeed: at least one
	// from each inner list. If Equivalent is set, there is only one inner list, and finding one of
	// its literals also proves that the search succeeds.
	Needs      [][]required.Literal
	Equivalent bool

	term       *term
	implies    []guard // other guards that must hold once the guard on this fact holds
	sufficient []guard // guards that together prove a Succeeds fact true, or nil
	lastRule   int     // 1 plus the number of the last rule that was counted in Uses
}

// CanReadEarly reports whether the fact is cheap and free of side effects, so that the rule index
// may evaluate it before any rule asks for it. The index must still wait for the fact's
// [Description.Gates] to open.
func (fact *Fact) CanReadEarly() bool {
	t := fact.term
	return !t.costly && !t.inLoop && !t.optional
}

// Expr builds a new expression that computes the fact, with small rules and lets inlined. Call it
// only if [Fact.CanReadEarly] is true.
func (fact *Fact) Expr() ir.Expr { return fact.term.build(nil) }

// Source returns one of the expressions in the source that the fact was made from. Use only its
// text and its type: its operands may refer to the parameters of an inlined rule.
func (fact *Fact) Source() ir.Expr { return fact.term.node }

// IsInput reports whether the fact is read directly from the parameters, as o.Cents is, rather than
// computed, as o.Cents / 2 is.
func (fact *Fact) IsInput() bool { return fact.term.distance() == 0 }

// Lets lists the lets that the fact's expression reads.
func (fact *Fact) Lets() []*ir.Let { return fact.term.lets(nil) }

// A Test requires the value of a fact to be in a set.
type Test struct {
	Fact *Fact
	Set  valueset.Set
}

// A Box is a conjunction of tests. It stands for the inputs that pass all of them.
type Box struct {
	Tests []Test // sorted by fact ID; at most one for each fact, and none with an empty set
	// Inexact says that the tests are necessary but not sufficient: some part of the condition
	// could not be written as a test, so the box is larger than the inputs that it describes.
	Inexact bool
}

// A factName is the key under which a fact is looked up, so that each is made only once.
type factName struct {
	term  *term
	role  Role
	field *types.Var
}

// fact returns the fact for term t in the given role, and makes it on first use. It returns nil if
// the role is Value and the values of t's type cannot be numbered by a [valueset.Scale].
func (d *describer) fact(t *term, role Role) *Fact {
	name := factName{term: t, role: role}
	if fact := d.facts[name]; fact != nil {
		return fact
	}
	fact := &Fact{ID: len(d.Facts), Role: role, Scale: valueset.Scale{Domain: valueset.Either}, term: t}
	if role == Value {
		var ok bool
		fact.Scale, ok = valueset.ScaleOf(t.node.Type())
		if !ok {
			return nil
		}
		b, _ := t.node.(*ir.Builtin)
		if fold, _ := t.node.(*ir.Fold); b != nil && b.Func == ir.FuncLen || fold != nil && fold.Op == ir.FoldCount {
			fact.Domain = valueset.NotNegative
		}
	}
	d.facts[name] = fact
	d.Facts = append(d.Facts, fact)
	return fact
}
