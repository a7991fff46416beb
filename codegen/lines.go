package codegen

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/ir"
)

// Errors at run time give the line of the .rules file. If those numbers were literals, inserting
// one line in the .rules file would change all that follow in the output. So each landmark gets a
// constant that is counted from the previous one, and other lines are offsets from a landmark:
//
//	const lineRateBase = 28
//	const lineRateSecured = lineRateBase + 1
//
// Inserting a line then changes one constant.

// A landmark is a line of a .rules file that gets a named constant: the start of a declaration, of
// a rule or the `otherwise` in a set, or of a state. Later lines are written as offsets from the
// landmark.
type landmark struct {
	pos  ir.Pos
	name string
}

// landmarksOf returns the landmarks of each .rules file, sorted by line.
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
				// a table's rows need none: they move only when a rule is added, which renumbers
				// the rules anyway
				if clause.Row == nil {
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

// line writes the line number of pos as a named constant plus an offset. The constant is that of
// the nearest [landmark] at or above pos, such as the start of a rule. If there is none, line
// writes the plain number.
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

// declareLines declares a constant for each landmark that [emitter.line] has used. Each has its own
// const keyword, because in a group gofmt would realign all lines when one long name is added.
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
