package matcher

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
)

// function collects the statements of one generated Go function, which is made of labels and gotos.
// Each operator writes every path that it could need. [function.finish] then drops unreachable code
// and unused variables and labels, which the Go compiler or vet would reject.
type function struct {
	// main holds the statements on the path of a successful match. cold holds those for
	// backtracking, and comes after main in the output. to points to the list being written.
	main, cold []*statement
	to         *[]*statement
	variables  []*variable
	names      *gen.Package
	// pending collects the variables and labels that are mentioned while an expression is built.
	// The next statement to be added takes them over.
	pending statement
}

// statement is one generated statement, with what [function.finish] must know about its effects.
type statement struct {
	code    jen.Code
	label   *label           // set if the statement is only this label
	jumps   []*label         // the labels that it may jump to
	final   bool             // control never falls through to the next statement
	reads   []*variable      // the variables that it reads, or changes as a side effect
	assigns []*variable      // set only if assigning to these is its sole effect
	targets []*jen.Statement // the name of each of assigns in code, to replace by _

	isGoto, isComment, isReserved bool
	standsFor                     []*statement // the statements written later for a reserved place
}

// label is a target of gotos. Labels and variables are named from their purpose only at the end, so
// that those which are dropped use up no names. at is the index of the label's statement.
type label struct {
	purpose string
	id      jen.Statement
	at      int
}

// variable is a local variable or a parameter of the generated function.
type variable struct {
	purpose   string
	id        *jen.Statement
	typ       *jen.Statement // nil for a parameter, whose name is exactly its purpose
	number    int
	mentioned bool // some statement that is kept refers to the variable
}

func newFunction(names *gen.Package) *function {
	f := &function{names: names}
	f.to = &f.main
	return f
}

func (f *function) variable(purpose string, typ *jen.Statement) *variable {
	v := &variable{purpose: purpose, id: jen.Id(purpose), typ: typ, number: len(f.variables)}
	f.variables = append(f.variables, v)
	return v
}

// read returns v for use in an expression, and notes that the next statement reads it.
func (f *function) read(v *variable) *jen.Statement {
	f.pending.reads = append(f.pending.reads, v)
	return jen.Add(v.id)
}

// jump returns a goto for use inside a larger statement.
func (f *function) jump(to *label) *jen.Statement {
	f.pending.jumps = append(f.pending.jumps, to)
	return jen.Goto().Add(&to.id)
}

// add appends a statement, which takes over the reads and jumps noted since the last one.
func (f *function) add(code jen.Code) *statement {
	s := f.pending
	s.code, f.pending = code, statement{}
	*f.to = append(*f.to, &s)
	return &s
}

// later reserves a place for statements that depend on code not yet written. It returns a function
// that runs its argument, and puts the statements written by that argument in the reserved place.
func (f *function) later() (write func(func())) {
	mark := f.add(nil)
	mark.isReserved = true
	return func(statements func()) {
		var written []*statement
		f.within(&written, statements)
		mark.standsFor = written
	}
}

// aside runs statements, and puts what that writes in the cold part of the function. The last
// statement written must be a jump or a return.
func (f *function) aside(statements func()) { f.within(&f.cold, statements) }

func (f *function) within(list *[]*statement, statements func()) {
	before := f.to
	f.to = list
	statements()
	f.to = before
}

// nested returns the code of statements, for use as a block inside the next statement. They must
// contain no labels and no jumps.
func (f *function) nested(statements []*statement) (code []jen.Code) {
	for _, s := range statements {
		f.pending.reads, code = append(f.pending.reads, s.reads...), append(code, s.code)
	}
	return code
}

func (f *function) comment(text string) { f.add(gen.Comment(text)).isComment = true }
func (f *function) place(l *label)      { f.add(nil).label = l }

// leave adds a return statement.
func (f *function) leave(code jen.Code) { f.add(code).final = true }

func (f *function) goTo(to *label) {
	s := f.add(f.jump(to))
	s.final, s.isGoto = true, true
}

func (f *function) goToIf(condition jen.Code, to *label) { f.add(jen.If(condition).Block(f.jump(to))) }

func (f *function) set(v *variable, value jen.Code) { f.setAll([]*variable{v}, value) }

func (f *function) setAll(variables []*variable, values ...jen.Code) {
	names, targets := make([]jen.Code, len(variables)), make([]*jen.Statement, len(variables))
	for i, v := range variables {
		targets[i] = jen.Add(v.id)
		names[i] = targets[i]
	}
	s := f.add(jen.List(names...).Op("=").List(values...))
	s.assigns, s.targets = variables, targets
}

// advance adds a constant to v.
func (f *function) advance(v *variable, by int) {
	code := f.read(v)
	switch {
	case by == 0:
		f.pending = statement{}
		return
	case by == 1:
		code.Op("++")
	case by == -1:
		code.Op("--")
	case by < 0:
		code.Op("-=").Lit(-by)
	default:
		code.Op("+=").Lit(by)
	}
	f.add(code).assigns = []*variable{v}
}

// finish drops dead code, names the labels and variables, and returns the body of the function.
func (f *function) finish() (body []jen.Code) {
	var statements []*statement
	for _, s := range slices.Concat(f.main, f.cold) {
		if s.isReserved {
			statements = append(statements, s.standsFor...)
		} else {
			statements = append(statements, s)
		}
	}
	statements = withoutNeedlessJumps(needed(reachable(statements)))
	labels := map[string]bool{}
	for _, s := range statements {
		for _, v := range slices.Concat(s.reads, s.assigns) {
			v.mentioned = true
		}
		if s.label != nil {
			s.label.id = *jen.Id(numbered(s.label.purpose, labels))
			s.code = jen.Add(&s.label.id).Op(":")
		}
		body = append(body, s.code)
	}
	return append(f.declarations(), body...)
}

// numbered returns the first of name, name2, name3 and so on that is not in taken, and adds it to
// taken.
func numbered(name string, taken map[string]bool) string {
	stem := name
	if last := name[len(name)-1]; last >= '0' && last <= '9' {
		stem += "_"
	}
	for n := 2; taken[name]; n++ {
		name = stem + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

// declarations names the variables that are in use, and returns their declarations. All go at the
// top of the function, because a goto may not jump over a declaration.
func (f *function) declarations() (declarations []jen.Code) {
	const lineWidth = 100
	taken := map[string]bool{}
	for _, v := range f.variables {
		taken[v.purpose] = taken[v.purpose] || v.typ == nil
	}
	type line struct {
		names *jen.Statement
		width int
	}
	open := map[*jen.Statement]*line{} // the line being filled for each type
	for _, v := range f.variables {
		if v.typ == nil || !v.mentioned {
			continue
		}
		name := f.names.Local(v.purpose, func(name string) bool { return taken[name] })
		*v.id, taken[name] = *jen.Id(name), true
		if l := open[v.typ]; l != nil && l.width+len(name) < lineWidth {
			l.names.Op(",").Id(name)
		} else {
			open[v.typ] = &line{names: jen.Id(name)}
			declarations = append(declarations, jen.Var().Add(open[v.typ].names, v.typ))
		}
		open[v.typ].width += len(name) + 2
	}
	return declarations
}
