package flow

import (
	"go/constant"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// shareReading replaces the searches of heard in cond by calls of flow.Step, which remembers its
// work. All `says` cases then share one normalized text and, if inPieces, each search reads only
// new input.
//
// A match with `as` still needs the whole text for its groups. If cond starts with one, the result
// is an incremental test of the same pattern, to check before cond. Otherwise the result is true.
func (a *action) shareReading(cond ir.Expr, heard *ir.Var, inPieces bool) hir.Expr {
	isHeard := func(e ir.Expr) bool {
		ref, ok := e.(*ir.Ref)
		return ok && ref.Var == heard
	}
	first := ir.Terms(cond, token.LAND)[0]
	var possible hir.Expr = hir.Bool(true)
	ir.Walk(cond, func(e ir.Expr) {
		switch e := e.(type) {
		case *ir.Matches:
			if inPieces && isHeard(e.X) && e.Capture == nil {
				a.Substitute(e, a.matches(e))
			} else if inPieces && isHeard(e.X) && e == first {
				possible = a.matches(e)
			}
		case *ir.InSet:
			if inPieces && isHeard(e.X) { // The length test spares hashing all of heard for each piece.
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
	})
	return possible
}

func (a *action) matches(e *ir.Matches) hir.Expr {
	l, name := a.flow, ir.Capitalized(e.Against())
	var against ir.Decl
	var program pattern.Program
	if e.Set == nil {
		against, program = e.Regex, e.Regex.Pattern.Program
	} else {
		against, program = e.Set, union(e.Set)
	}
	if l.patterns[against] == nil {
		entry := record{&hir.Composite{Type: Name("Pattern")}}
		if e.Set == nil {
			entry.set("Match", &hir.MatchFunc{Regex: e.Regex})
		} else {
			entry.set("Match", l.setMatcher(e.Set))
		}
		entry.set("Program", &hir.Instructions{Program: program})
		l.patterns[against] = l.table("Pattern"+name, "$name is the regex of a case, for text that comes in pieces.", entry.Composite)
	}
	if program.Extended() {
		return hir.CallTo(Package, "MatchesExtended", a.step, hir.Address(l.patterns[against]))
	}
	return hir.CallMethod(a.step, "Matches", hir.Address(l.patterns[against]))
}

// setMatcher generates a func(string) bool that calls set's MatchString, and returns its name. A
// static table can hold that function, whereas a method value would have to be built when the
// program starts.
func (l *lowerer) setMatcher(set *ir.RegexSet) *hir.Symbol {
	text := &hir.Var{Name: "text", Type: ir.String}
	fn := &hir.Func{Name: &hir.Symbol{Name: "matches" + ir.Capitalized(set.Name)}, Params: []*hir.Var{text}, Results: []types.Type{ir.Bool}}
	l.begin(fn).Returns(hir.CallMethod(hir.Declared(set.Name), "MatchString", text))
	return fn.Name
}

// union returns one regex program that matches wherever any member of set does.
func union(set *ir.RegexSet) (program pattern.Program) {
	for _, member := range set.Members {
		start := len(program) + 1
		program = append(program, pattern.Instruction{Op: pattern.Split, Next: start, Other: start + len(member.Pattern.Program)})
		for _, in := range member.Pattern.Program {
			in.Next, in.Other = start+in.Next, start+in.Other
			program = append(program, in)
		}
	}
	return append(program, pattern.Instruction{Op: pattern.Fail})
}
