package flow

import (
	"go/constant"
	"go/token"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// shareReading leaves the searches of heard in cond to the step, which remembers what it has read:
// across cases for `says`, and across pieces for all. It returns what must hold for cond to be
// worth testing, since only the whole text has the groups of a match.
func (a *action) shareReading(cond ir.Expr, heard *ir.Var, inPieces bool) hir.Expr {
	isHeard := func(e ir.Expr) bool {
		ref, ok := e.(*ir.Ref)
		return ok && ref.Var == heard
	}
	first := cond
	if and, ok := cond.(*ir.And); ok {
		first = and.Terms[0]
	}
	var possible hir.Expr = hir.Bool(true)
	ir.Walk(cond, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Matches:
			if e.Set != nil {
				break // a set keeps nothing between pieces, and reads the whole text
			}
			if inPieces && isHeard(e.X) && e.Capture == nil {
				a.Substitute(e, a.matches(e.Regex))
			} else if inPieces && isHeard(e.X) && e == first {
				possible = a.matches(e.Regex)
			}
		case *ir.InSet:
			if inPieces && isHeard(e.X) { // a large set would hash all of it
				longest := 0
				for _, value := range e.Set.Values {
					longest = max(longest, len(constant.StringVal(value.Value)))
				}
				a.Substitute(e, hir.And(hir.Op(hir.Len(a.text), token.LEQ, hir.Int(longest)), a.Value(e)))
			}
		case *ir.Builtin:
			if e.Func != ir.FuncSays && !(e.Func == ir.FuncContains && inPieces) || !isHeard(e.Args[0]) {
				break
			}
			if part, ok := e.Args[1].(*ir.Const); ok {
				a.Substitute(e, hir.CallMethod(a.step, map[ir.Func]string{ir.FuncSays: "Says", ir.FuncContains: "Contains"}[e.Func], a.Value(part)))
			}
		}
		return true
	})
	return possible
}

func (a *action) matches(regex *ir.Regex) hir.Expr {
	l := a.flow
	if l.patterns[regex] == nil {
		pattern := record{&hir.Composite{Type: Name("Pattern")}}
		pattern.set("Match", &hir.RegexPart{Regex: regex})
		pattern.set("Program", &hir.RegexPart{Regex: regex, Program: true})
		l.patterns[regex] = l.table("Pattern"+ir.Capitalized(regex.Name), "$name is the regex of a case, for text that comes in pieces.", pattern.Composite)
	}
	return hir.CallMethod(a.step, "Matches", hir.Address(l.patterns[regex]))
}
