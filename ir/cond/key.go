// Package cond describes the conditions of a rule set in a form that can be
// reasoned about. Both the rule index and the search for dead rules use it.
//
// A [Key] is an expression that conditions test, such as o.Country. Its values
// are numbered in order by ordinals, so that every comparison with constants
// is a [Set]. Any other test is a boolean key of its own. A condition is then
// a union of [Box] values, each of which confines some keys to sets.
//
// Boxes speak of logic alone, as if every key had a value. If a condition is
// evaluated without an error, they give its result whatever is assumed for the
// keys that it did not read. Errors and Go calls are described apart: see [Outcome].
package cond

import (
	"go/types"
	"math"

	"github.com/rulegen/rulegen/ir"
)

// Kind says how the values of a key become ordinals.
type Kind uint8

// The kinds of key.
const (
	Bool  Kind = iota // false is 0 and true is 1
	Int               // a signed integer or duration, plus 1<<63
	Uint              // itself
	Float             // 1<<63 plus or minus the bits of its magnitude; NaN comes after +Inf
	Time              // nanoseconds since 1970 as an Int; the far past and future are one ordinal each
	Text              // how many of the key's Bounds are at most the string
	Tags              // a slice, or the keys of a map, which has no ordinal and is only the subject of a [Need]
)

// Role says what a key is about.
type Role uint8

// The roles of a key.
const (
	Value    Role = iota // the value of its expression
	Succeeds             // whether its expression gives a value, not an error
	Computed             // whether its let has been computed
)

// A Key is something that conditions test.
type Key struct {
	ID     int // position in [Description.Keys]
	Kind   Kind
	Role   Role
	Domain Set      // the ordinals that it can have
	Bounds []string // of a Text key: ascending, and not ""
	Uses   int      // rules whose condition depends on it
	// Field, of a Tags key, is the field of each element that is its tag. If nil, the element is.
	Field *types.Var

	// Needs are what follows when a boolean key is true: all of them hold. If
	// Equivalent, there is just one, and the key is true whenever that holds.
	Needs      []Need
	Equivalent bool

	term     *term
	implies  []guard // of a guard's key: hold once that guard is known to
	suffice  []guard // of a Succeeds key, or nil: it is true if they all hold
	leads    int     // rules that start with it
	lastRule int     // the last rule counted in Uses, plus 1
}

// A Need says that a Text key contains, or a Tags key has as an element, one of some literals.
type Need struct {
	Subject *Key
	AnyOf   []Literal
}

// A Literal is a string that is not empty, or the digits of an integer tag.
type Literal struct {
	Text string
	Fold bool // Text is in lower case, and its ASCII letters may occur in either case
}

// minLeads is how many rules must start with a loop for it to be run ahead of need. One that
// stands behind other tests may be spared by them.
const minLeads = 4

// Cheap reports whether the key may be evaluated ahead of need: it is small, runs no loop that
// the rules are not about to run themselves, and nobody can tell that it was evaluated.
func (k *Key) Cheap() bool {
	t := k.term
	return !t.costly && !t.inLoop && !t.optional && (!t.loops || k.leads >= minLeads)
}

// Expr builds a new expression for the key, with small rules and lets written out.
// The key must be cheap.
func (k *Key) Expr() ir.Expr { return k.term.build(nil) }

// Lets lists the lets that the key's expression reads.
func (k *Key) Lets() []*ir.Let { return k.term.lets(nil) }

// A Test confines a key to a set.
type Test struct {
	Key *Key
	Set Set
}

// A Box is the facts that pass all of its tests.
type Box struct {
	Tests []Test // by ascending key ID, one for a key, none with an empty set
	Loose bool   // something more is required, which the tests leave out
}

const (
	ordinalZero = 1 << 63
	ordinalInf  = ordinalZero + 0x7FF<<52
	ordinalNaN  = ordinalInf + 1
)

func floatOrdinal(v float64) uint64 {
	magnitude := math.Float64bits(math.Abs(v))
	if v < 0 {
		return ordinalZero - magnitude
	}
	return ordinalZero + magnitude
}

// domainOf gives the kind and domain of a key of type t, if there can be one.
// The domain of a Text key depends on its bounds, and is set once they are known.
func domainOf(t types.Type) (Kind, Set, bool) {
	switch ir.KindOf(t) {
	case ir.KindBool:
		return Bool, either, true
	case ir.KindSigned, ir.KindDuration:
		_, bits := ir.Bits(t)
		half := uint64(1) << (bits - 1)
		return Int, Set{{ordinalZero - half, ordinalZero + (half - 1)}}, true
	case ir.KindUnsigned:
		_, bits := ir.Bits(t)
		return Uint, Set{{0, math.MaxUint64 >> (64 - bits)}}, true
	case ir.KindFloat:
		return Float, Set{{floatOrdinal(math.Inf(-1)), ordinalNaN}}, true
	case ir.KindTime:
		return Time, Set{{0, math.MaxUint64}}, true
	case ir.KindString:
		return Text, nil, true
	}
	return 0, nil, false
}

// A keyName identifies a key.
type keyName struct {
	term  *term
	role  Role
	field *types.Var
}

// key returns the key for t in a role, or nil if t's type has no ordinals.
func (d *describer) key(t *term, role Role) *Key {
	name := keyName{term: t, role: role}
	if k := d.keys[name]; k != nil {
		return k
	}
	k := &Key{ID: len(d.Keys), Role: role, Domain: either, term: t}
	if role == Value {
		var ok bool
		if k.Kind, k.Domain, ok = domainOf(t.node.Type()); !ok {
			return nil
		}
		if b, ok := t.node.(*ir.Builtin); ok && (b.Func == ir.FuncLen || b.Func == ir.FuncChars) {
			k.Domain = Set{{ordinalZero, math.MaxUint64}}
		}
	}
	d.keys[name] = k
	d.Keys = append(d.Keys, k)
	return k
}
