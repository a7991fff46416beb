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

// A Search finds inputs that show something about the rules of a [Timeline].
//
// A box is no such proof: its facts may depend on each other, as n and n / 2 do, so that no input is in
// it. It only guides the choice of values for the parameters, for which the conditions are then evaluated.
type Search struct {
	*Description
	// Steps is the work that is left, of which a test of a set takes about one. Nothing is found without any.
	Steps int

	hints   [][]ir.Expr // for each test of the box
	testing int         // which of them is being evaluated
	inputs  []*input    // in the order of their first reading
	byKey   map[inputKey]*input

	// Of the current evaluation:
	used     map[*input]bool
	ordinals map[*Fact]uint64
	values   map[*term]ir.Expr
	element  *place // of the loop that is running
	missing  bool   // why there is no value is for `??` to mend
}

const (
	maxTries  = 300 // choices of values for one box
	termSteps = 64  // what it costs to evaluate a term
)

// An aspect is what an input says about its place.
type aspect uint8

const (
	isValue aspect = iota
	isNil
	isPresent // as a key of its map
	isLength
)

var presence = map[aspect]map[bool]string{isNil: {false: "nil", true: "not nil"}, isPresent: {false: "absent", true: "present"}}

type inputKey struct {
	place  string
	aspect aspect
}

type input struct {
	inputKey
	name    string
	choices []ir.Expr       // the first is its value
	blamed  map[*input]bool // those that earlier choices failed beside
}

// An Example is values of the parameters. What it does not mention does not matter.
type Example struct {
	Inputs []Setting
	Lets   []Setting // what follows from them
	// Odd says that it has a negative number or NaN, which the rules' author may never meet.
	Odd bool
	// Ordinals has those of the facts that were read.
	Ordinals map[*Fact]uint64
}

// A Setting says that something has a value, both as a rule would write them.
type Setting struct{ Name, Value string }

// CanShow reports whether b has only facts that a [Search] may be able to evaluate. It cannot call Go, for one.
func (b Box) CanShow() bool {
	return !slices.ContainsFunc(b.Tests, func(test Test) bool { return test.Fact.term.isOpaque() })
}

func (t *term) isOpaque() bool {
	switch e := t.node.(type) {
	case *ir.Call, *ir.CallRule, *ir.Global:
		return true
	case *ir.Builtin:
		if e.Func.IsLoose() {
			return true
		}
	}
	return t.size > maxWrittenOut || slices.ContainsFunc(t.operands, (*term).isOpaque)
}

// BothHold looks around box for inputs for which two rules hold. It returns nil if it finds none.
func (s *Search) BothHold(box Box, first, second int) *Example {
	return s.find(box, []*formula{s.when[first], s.when[second]}, true)
}

// NoneHolds looks around box for inputs for which every condition is false. It returns nil if it finds none.
func (s *Search) NoneHolds(box Box) *Example { return s.find(box, s.when, false) }

func (s *Search) find(box Box, conditions []*formula, want bool) *Example {
	// The tests of inputs come first, since they say best what to choose.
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

// passes reports whether the inputs pass those tests whose fact has a value.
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

// plainest returns the example that was found, with "other" for each text that no rule names, where that shows as much.
func (s *Search) plainest(tests []Test, shows func() bool) *Example {
	example := s.example()
	for _, test := range tests {
		ordinal, read := example.Ordinals[test.Fact]
		if !read || test.Fact.Kind != valueset.Text || !test.Fact.IsInput() {
			continue
		}
		p, ok := s.place(test.Fact.term)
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

// chooseAgain changes the latest input that had a part in the last failure, and forgets those after it.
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

// read returns an input, or nil if none can be made of type t.
func (s *Search) read(p place, aspect aspect, t types.Type) ir.Expr {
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
		example.Odd = example.Odd || value == valueset.NaN || strings.HasPrefix(setting.Value, "-")
	}
	for _, let := range s.set.Lets {
		if described := s.lets[let]; described != nil && s.values[described.term] != nil {
			example.Lets = append(example.Lets, Setting{let.Name, spell(s.values[described.term])})
		}
	}
	return example
}

// leadsTo reports whether other is about the value at in's place, or a part of it.
func (in *input) leadsTo(other *input) bool {
	rest, inside := strings.CutPrefix(other.place, in.place)
	return inside && other != in && (rest == "" && other.aspect != isPresent || rest != "" && strings.ContainsAny(rest[:1], ".["))
}

// spell returns a value as a rule or a cell would have it.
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
