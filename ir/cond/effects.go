package cond

import (
	"go/types"

	"github.com/rulegen/rulegen/ir"
)

// maxWrittenOut is the most nodes that a let or a called rule may have, with
// those that it uses in turn, to be described in place of its name.
const maxWrittenOut = 200

// A summary is what evaluating something may do, through every let and rule that it uses.
type summary struct {
	callsGo bool // and so may change any fact
	canFail bool
	size    int // nodes, counted up to just over maxWrittenOut
}

func (s *summary) add(other summary) {
	s.callsGo = s.callsGo || other.callsGo
	s.canFail = s.canFail || other.canFail
	s.size = min(s.size+other.size, maxWrittenOut+1)
}

// Summaries remembers what the rules and lets of one program may do, so that
// each is looked at once. The zero value is ready.
type Summaries struct {
	// Package is the one that is generated into. Without it, its private types are taken for another's.
	Package *types.Package

	callees map[ir.Callable]summary
	lets    map[*ir.Let]summary
}

func (m *Summaries) ofCallee(callee ir.Callable) summary {
	s, ok := m.callees[callee]
	if !ok {
		ir.Roots(callee, func(root *ir.Expr) { s.add(m.of(*root)) })
		if set, ok := callee.(*ir.RuleSet); ok && set.Mode == ir.ModeSum {
			s.canFail = true
		}
		if m.callees == nil {
			m.callees = map[ir.Callable]summary{}
		}
		m.callees[callee] = s
	}
	return s
}

func (m *Summaries) ofLet(let *ir.Let) summary {
	s, ok := m.lets[let]
	if !ok {
		s = m.of(let.Value)
		if m.lets == nil {
			m.lets = map[*ir.Let]summary{}
		}
		m.lets[let] = s
	}
	return s
}

func (m *Summaries) of(root ir.Expr) (s summary) {
	ir.Walk(root, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.LetRef:
			s.add(m.ofLet(e.Let))
		case *ir.CallRule:
			s.add(m.ofCallee(e.Callee))
		case *ir.Call:
			s.add(summary{callsGo: !isPlainFunction(e), canFail: e.Fallible})
		default:
			s.add(summary{canFail: ir.CanFail(e)})
		}
		s.add(summary{size: 1})
		return true
	})
	return s
}

// isPlainFunction reports whether call is to one of the standard functions that
// only compute a result from their arguments and never panic. Nobody can tell
// whether such a call was made, so it is treated as an operator.
func isPlainFunction(call *ir.Call) bool {
	if call.Fallible || call.Spread || !isScalar(call.Typ) {
		return false
	}
	for _, arg := range call.Args {
		if !isScalar(arg.Type()) {
			return false
		}
	}
	switch f := call.Func.(type) {
	case *ir.Global:
		if _, ok := f.Object.(*types.Func); !ok || f.Object.Pkg() == nil {
			return false
		}
		switch f.Object.Pkg().Path() {
		case "math":
			return f.Object.Name() != "Jn" && f.Object.Name() != "Yn" // these loop as often as an argument says
		case "strings":
			return f.Object.Name() != "Repeat"
		case "unicode", "unicode/utf8":
			return true
		}
	case *ir.Method:
		kind := ir.KindOf(f.Recv.Type())
		return kind == ir.KindTime || kind == ir.KindDuration
	}
	return false
}

// isScalar reports whether a value of type t leads to nothing that Go code could change.
func isScalar(t types.Type) bool {
	kind := ir.KindOf(t)
	return kind.IsNumber() || kind == ir.KindBool || kind == ir.KindString || kind == ir.KindDuration || kind == ir.KindTime
}

// exposesVariables reports whether set hands Go code the address of a parameter or a let.
func exposesVariables(set *ir.RuleSet) (exposed bool) {
	ir.Roots(set, func(root *ir.Expr) {
		ir.Walk(*root, func(e ir.Expr) bool {
			if address, ok := e.(*ir.Address); ok {
				switch address.X.(type) {
				case *ir.Ref, *ir.LetRef:
					exposed = true
				}
			}
			return !exposed
		})
	})
	return exposed
}
