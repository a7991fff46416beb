package codegen

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/ir"
)

// Line numbers stand in one place in each file: a constant for each landmark,
// counted from the one before. Adding a line to a .rules file then changes one
// line of the output, and not all that follow.

// A landmark is a declaration, a rule of a set or a state, from which the lines after it are counted.
type landmark struct {
	pos  ir.Pos
	name string
}

// landmarksOf returns the landmarks of each file, from the top.
func landmarksOf(program *ir.Program) map[string][]landmark {
	byFile := map[string][]landmark{}
	add := func(pos ir.Pos, name string) {
		byFile[pos.File] = append(byFile[pos.File], landmark{pos, "line" + name})
	}
	for _, decl := range ir.Decls[ir.Decl](program) {
		name := ir.Words(decl.Head().Name)
		if regex, ok := decl.(*ir.Regex); !ok || !regex.Inline {
			add(decl.Head().Pos, name)
		}
		switch decl := decl.(type) {
		case *ir.RuleSet:
			for _, clause := range decl.Clauses {
				if clause.Row == nil { // nothing but a new rule moves a row, and that renumbers the rules anyway
					add(clause.Pos, name+ir.Words(cmp.Or(clause.Label, clause.When.Base().Text)))
				}
			}
			if decl.Otherwise != nil && !decl.Exhaustive && !decl.IsRule() {
				add(decl.Otherwise.Base().Pos, name+"Otherwise")
			}
		case *ir.Flow:
			for _, state := range decl.States {
				add(state.Pos, name+ir.Words(state.Name))
			}
		}
	}
	for _, landmarks := range byFile {
		slices.SortStableFunc(landmarks, func(a, b landmark) int { return a.pos.Line - b.pos.Line })
	}
	return byFile
}

// line returns the number of the line at pos.
func (e *emitter) line(pos ir.Pos) *jen.Statement {
	landmarks := e.landmarks[pos.File]
	after, _ := slices.BinarySearchFunc(landmarks, pos.Line+1, func(l landmark, line int) int { return l.pos.Line - line })
	if after == 0 {
		return jen.Lit(pos.Line)
	}
	from := landmarks[after-1]
	if e.lineNames[from.pos] == "" {
		e.lineNames[from.pos] = e.Fresh(from.name)
	}
	return linesAfter(e.lineNames[from.pos], pos.Line-from.pos.Line)
}

func linesAfter(name string, lines int) *jen.Statement {
	if lines == 0 {
		return jen.Id(name)
	}
	return jen.Id(name).Op("+").Lit(lines)
}

// declareLines writes the constants that line has referred to. They are not in
// parentheses, where gofmt would align them all anew for one long name.
func (e *emitter) declareLines() {
	var last ir.Pos
	for _, pos := range slices.SortedFunc(maps.Keys(e.lineNames), func(a, b ir.Pos) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	}) {
		value := linesAfter(e.lineNames[last], pos.Line-last.Line)
		if pos.File != last.File {
			e.Out.Line().Add(gen.Comment("Lines of " + pos.File + ", each counted from the one before."))
			value = jen.Lit(pos.Line)
		}
		e.Out.Const().Id(e.lineNames[pos]).Op("=").Add(value)
		last = pos
	}
}
