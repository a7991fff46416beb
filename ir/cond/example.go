package cond

import (
	"go/constant"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// A Search finds concrete inputs that demonstrate a gap or an overlap in the rules of a [Timeline].
//
// A non-empty box does not prove that such an input exists, because its facts may depend on each
// other: no n passes both n < 2 and n / 2 > 5. So the box only suggests values for the parameters,
// and the real conditions are then evaluated on those values.
type Search struct {
	*Description
	// Steps is the remaining budget of work. Testing one set costs about one step. A search that
	// has used up its steps finds nothing.
	Steps int

	hints   [][]ir.Expr // for each test of the box, values that are worth trying
	testing int         // the position of the test that is being evaluated
	inputs  []*input    // in the order in which they were first read
	byKey   map[inputKey]*input

	// The remaining fields describe the current evaluation.
	used     map[*input]bool
	ordinals map[*Fact]uint64
	values   map[*term]ir.Expr
	element  *path // the current element, while a loop is being evaluated
	missing  bool  // the last failure was a missing value, which `??` replaces
}

const (
	maxTries  = 300 // how many combinations of values are tried for one box
	termSteps = 64  // the cost in Steps of evaluating one term
)

// An aspect is the property of a path that an input decides: its value, whether it is nil, and so
// on.
type aspect uint8

const (
	isValue aspect = iota
	isNil
	isPresent // whether the path's key is in its map
	isLength
)

var presence = map[aspect]map[bool]string{isNil: {false: "nil", true: "not nil"}, isPresent: {false: "absent", true: "present"}}

type inputKey struct {
	path   string
	aspect aspect
}

type input struct {
	inputKey
	name    string
	choices []ir.Expr       // the values still to try; the first is the current value
	blamed  map[*input]bool // the inputs that took part in the failures of this input's earlier values
}

// An Example gives values for the parameters of a rule set. Parts of the parameters that it does
// not mention can have any value.
type Example struct {
	Inputs []Setting
	Lets   []Setting // the values of the lets, computed from Inputs
	// Unusual says that an input is a negative number or NaN. The rules' author may never meet such
	// a value, so another example is preferred.
	Unusual bool
	// Ordinals holds the ordinal of each fact that the evaluation read.
	Ordinals map[*Fact]uint64
}

// A Setting is a name and its value, both spelled as in a rule.
type Setting struct{ Name, Value string }

// CanEvaluate reports whether a [Search] can evaluate all facts of b. It cannot evaluate a Go call,
// for example.
func (b Box) CanEvaluate() bool {
	return !slices.ContainsFunc(b.Tests, func(test Test) bool { return test.Fact.term.isOpaque() })
}

func (t *term) isOpaque() bool {
	switch e := t.node.(type) {
	case *ir.Call, *ir.CallRule, *ir.Global, *ir.Data:
		return true
	case *ir.Builtin:
		if e.Func.IsLoose() {
			return true
		}
	}
	return t.size > maxInlinedSize || slices.ContainsFunc(t.operands, (*term).isOpaque)
}

// BothHold searches in and near box for inputs for which the rules numbered first and second both
// hold. It returns nil if it finds none.
func (s *Search) BothHold(box Box, first, second int) *Example {
	return s.find(box, []*formula{s.when[first], s.when[second]}, true)
}

// NoneHolds searches in and near box for inputs for which no rule holds. It returns nil if it finds
// none.
func (s *Search) NoneHolds(box Box) *Example { return s.find(box, s.when, false) }

func (s *Search) find(box Box, conditions []*formula, want bool) *Example {
	// Tests of plain inputs go first, because they give the most direct hints for values.
	tests := slices.Clone(box.Tests)
	slices.SortStableFunc(tests, func(a, b Test) int { return a.Fact.term.distance() - b.Fact.term.distance() })
	s.inputs, s.byKey, s.hints = nil, map[inputKey]*input{}, hintsFor(tests)
	shows := func() bool {
		s.restart()
		return !slices.ContainsFunc(conditions, func(f *formula) bool {
			value, ok := s.holds(f)
			return !ok || value != want
		})
	}
	for range maxTries {
		if s.passes(tests) && shows() {
			return s.plainest(tests, shows)
		}
		if s.Steps < 0 || !s.chooseAgain() {
			break
		}
	}
	return nil
}

// passes reports whether the current inputs pass the tests. A test whose fact cannot be evaluated
// is ignored.
func (s *Search) passes(tests []Test) bool {
	for i, test := range tests {
		s.restart()
		s.testing = i
		if ordinal, ok := s.ordinal(test.Fact); ok && !test.Set.Has(ordinal) {
			return false
		}
	}
	return true
}

func (s *Search) restart() {
	s.used, s.ordinals, s.values, s.missing = map[*input]bool{}, map[*Fact]uint64{}, map[*term]ir.Expr{}, false
}

// plainest returns the inputs that the search has found as an Example that is easy to read. Where
// one of tests examines a string input whose value no rule names, it substitutes "other". It keeps
// each substitution only if shows, which checks that the inputs still demonstrate the problem,
// returns true.
func (s *Search) plainest(tests []Test, shows func() bool) *Example {
	example := s.example()
	for _, test := range tests {
		ordinal, read := example.Ordinals[test.Fact]
		if !read || test.Fact.Kind != valueset.Text || !test.Fact.IsInput() {
			continue
		}
		p, ok := s.path(test.Fact.term)
		if _, named := test.Fact.Word(ordinal); named || !ok {
			continue
		}
		in := s.byKey[inputKey{p.key, isValue}]
		found := in.choices[0]
		in.choices[0] = typed(textHint("other"), found.Type())
		if shows() {
			example = s.example()
		} else {
			in.choices[0] = found
		}
	}
	return example
}

// chooseAgain backtracks after a failed evaluation, by conflict-directed backjumping: it moves the
// latest input that took part in the failure to its next value, and forgets the inputs after that
// one. It returns false when no values are left.
func (s *Search) chooseAgain() bool {
	blamed := s.used
	for len(s.inputs) > 0 {
		last := s.inputs[len(s.inputs)-1]
		if blamed[last] {
			maps.Copy(last.blamed, blamed)
			if len(last.choices) > 1 {
				last.choices = last.choices[1:]
				return true
			}
			blamed = last.blamed
		}
		s.inputs = s.inputs[:len(s.inputs)-1]
		delete(s.byKey, last.inputKey)
	}
	return false
}

// read returns the value that the search is currently trying for one property of the input at path
// p: its value, its length, or whether it is nil or present. The result is a constant of type t.
// The first read makes up the candidate values, and returns nil if there are none.
func (s *Search) read(p path, aspect aspect, t types.Type) ir.Expr {
	key := inputKey{p.key, aspect}
	in := s.byKey[key]
	if in == nil {
		in = &input{inputKey: key, name: p.name, choices: s.choices(aspect, t), blamed: map[*input]bool{}}
		if len(in.choices) == 0 {
			return nil
		}
		s.inputs, s.byKey[key] = append(s.inputs, in), in
	}
	s.used[in] = true
	return typed(in.choices[0], t)
}

func (s *Search) example() *Example {
	example := &Example{Ordinals: s.ordinals}
	inputs := slices.DeleteFunc(slices.Clone(s.inputs), func(in *input) bool { return !s.used[in] })
	for _, in := range inputs {
		value := in.choices[0]
		setting := Setting{in.name, spell(value)}
		switch in.aspect {
		case isLength:
			setting.Name = "len(" + in.name + ")"
		case isNil, isPresent:
			there := isTrue(value) == (in.aspect == isPresent)
			if there && slices.ContainsFunc(inputs, in.leadsTo) {
				continue
			}
			setting.Value = presence[in.aspect][there]
		}
		example.Inputs = append(example.Inputs, setting)
		example.Unusual = example.Unusual || value == valueset.NaN || strings.HasPrefix(setting.Value, "-")
	}
	for _, let := range s.set.Lets {
		if described := s.lets[let]; described != nil && s.values[described.term] != nil {
			example.Lets = append(example.Lets, Setting{let.Name, spell(s.values[described.term])})
		}
	}
	return example
}

// leadsTo reports whether other describes the value at the path of in, or a part of that value. An
// example that gives o.Customer.Age need not also say that o.Customer is not nil.
func (in *input) leadsTo(other *input) bool {
	rest, inside := strings.CutPrefix(other.path, in.path)
	return inside && other != in && (rest == "" && other.aspect != isPresent || rest != "" && strings.ContainsAny(rest[:1], ".["))
}

// spell returns a constant as it would be written in a rule or a cell.
func spell(value ir.Expr) string {
	switch value := value.(type) {
	case *ir.Time:
		if ir.KindOf(value.Typ) == ir.KindDate {
			return value.Value.Format(time.DateOnly)
		}
		return value.Value.Format(time.RFC3339Nano)
	case *ir.Const:
		switch ir.KindOf(value.Typ) {
		case ir.KindBool:
			return value.Value.String()
		case ir.KindString:
			return strconv.Quote(constant.StringVal(value.Value))
		case ir.KindDuration:
			return time.Duration(value.Rat().Num().Int64()).String()
		case ir.KindFloat:
			number, _ := constant.Float64Val(value.Value)
			bits, _ := ir.Bits(value.Typ)
			return strconv.FormatFloat(number, 'f', -1, bits)
		}
		if places, exact := value.Rat().FloatPrec(); exact {
			return value.Rat().FloatString(places)
		}
		return value.Rat().String()
	}
	return "NaN"
}
