// Package cond describes the conditions of a rule set in a form that can be
// reasoned about. Both the rule index and the search for dead rules use it.
//
// A [Fact] is an expression that conditions test, such as o.Country. A comparison
// with constants confines it to a [valueset.Set]; any other test is a boolean fact of
// its own. A condition is then a union of [Box] values, each of which confines some facts.
//
// Boxes speak of logic alone, as if every fact had a value. If a condition is
// evaluated without an error, they give its result whatever is assumed for the
// facts that it did not read. Errors and Go calls are described apart: see [Outcome].
package cond

import (
	"go/types"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern/required"
	"github.com/rulegen/rulegen/ir/valueset"
)

// Role says what a fact is about.
type Role uint8

// The roles of a fact.
const (
	Value    Role = iota // the value of its expression
	Succeeds             // whether its expression gives a value, not an error
	Computed             // whether its let has been computed
	Opened               // whether a rule has got to its expression since the last Go call; see [Description.Gates]
)

// A Fact is something that conditions test.
type Fact struct {
	ID int // position in [Description.Facts]
	valueset.Scale
	Role Role
	Uses int // rules whose condition depends on it
	// Field, of a Tags fact, is the field of each element that is its tag. If nil, the element is.
	Field *types.Var

	// Subject is the Text or Tags fact that a boolean fact searches, or nil.
	Subject *Fact
	// Needs are what follows when a search succeeds: the Subject contains, or has as an element,
	// one literal of each list. If Equivalent, there is just one list, and that is also enough.
	Needs      [][]required.Literal
	Equivalent bool

	term       *term
	implies    []guard // of a guard's fact: hold once that guard is known to
	sufficient []guard // of a Succeeds fact, or nil: it is true if they all hold
	lastRule   int     // the last rule counted in Uses, plus 1
}

// CanReadEarly reports whether the fact may be evaluated ahead of need, once its gates are open:
// it is small, and nobody can tell that it was evaluated.
func (fact *Fact) CanReadEarly() bool {
	t := fact.term
	return !t.costly && !t.inLoop && !t.optional
}

// Expr builds a new expression for the fact, with small rules and lets written out.
// The fact must be one that can be read early.
func (fact *Fact) Expr() ir.Expr { return fact.term.build(nil) }

// Source is an expression that was written for the fact. Only its text and type are of use.
func (fact *Fact) Source() ir.Expr { return fact.term.node }

// IsInput reports whether the fact is read, and not computed from others.
func (fact *Fact) IsInput() bool { return fact.term.distance() == 0 }

// Lets lists the lets that the fact's expression reads.
func (fact *Fact) Lets() []*ir.Let { return fact.term.lets(nil) }

// A Test confines a fact to a set.
type Test struct {
	Fact *Fact
	Set  valueset.Set
}

// A Box is the inputs that pass all of its tests.
type Box struct {
	Tests []Test // by ascending fact ID, one for a fact, none with an empty set
	Loose bool   // something more is required, which the tests leave out
}

// A factName identifies a fact.
type factName struct {
	term  *term
	role  Role
	field *types.Var
}

// fact returns the fact for t in a role, or nil if t's type has no ordinals.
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
