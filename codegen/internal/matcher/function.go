package matcher

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
)

// function collects the statements of one Go function that is made of labels
// and gotos. Operators write every path that they could need; finish then
// drops what cannot run and what nothing reads, which Go and vet would reject.
type function struct {
	// main is the path of a match. The code that resumes choices goes after it, in cold.
	main, cold []*statement
	to         *[]*statement
	variables  []*variable
	names      *gen.Package
	// pending gathers the variables and labels that expressions mention, for
	// the statement that they will be part of.
	pending statement
}

type statement struct {
	code    jen.Code
	label   *label           // the label that this statement only defines
	jumps   []*label         // where it may go
	final   bool             // it never goes on to the next statement
	reads   []*variable      // what it needs, or changes in passing
	assigns []*variable      // set where changing these is all that it does
	targets []*jen.Statement // where an assignment names each of assigns

	isGoto, isComment, isReserved bool
	standsFor                     []*statement // what was written in a reserved place
}

// Labels and variables get their names last, so that only those that are kept are numbered.
type label struct {
	purpose string
	id      jen.Statement
	at      int
}

type variable struct {
	purpose   string
	id        *jen.Statement
	typ       *jen.Statement // nil for a parameter, which is called by its purpose
	number    int
	mentioned bool // by a statement that is kept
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

func (f *function) read(v *variable) *jen.Statement {
	f.pending.reads = append(f.pending.reads, v)
	return jen.Add(v.id)
}

// jump returns a goto for use inside a larger statement.
func (f *function) jump(to *label) *jen.Statement {
	f.pending.jumps = append(f.pending.jumps, to)
	return jen.Goto().Add(&to.id)
}

func (f *function) add(code jen.Code) *statement {
	s := f.pending
	s.code, f.pending = code, statement{}
	*f.to = append(*f.to, &s)
	return &s
}

// later reserves a place for statements that cannot be written yet.
func (f *function) later() (write func(func())) {
	mark := f.add(nil)
	mark.isReserved = true
	return func(statements func()) {
		var written []*statement
		f.within(&written, statements)
		mark.standsFor = written
	}
}

// aside writes statements out of the main path. They must end in a jump.
func (f *function) aside(statements func()) { f.within(&f.cold, statements) }

func (f *function) within(list *[]*statement, statements func()) {
	before := f.to
	f.to = list
	statements()
	f.to = before
}

// nested returns statements that neither jump nor are jumped to, for use inside the next one.
func (f *function) nested(statements []*statement) (code []jen.Code) {
	for _, s := range statements {
		f.pending.reads, code = append(f.pending.reads, s.reads...), append(code, s.code)
	}
	return code
}

func (f *function) comment(text string) { f.add(gen.Comment(text)).isComment = true }
func (f *function) place(l *label)      { f.add(nil).label = l }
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

// finish returns the body of the function.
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

// numbered takes the first of name, name2 and so on that is free.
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

// declarations go at the top of the function, because goto may not jump over one.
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
	open := map[*jen.Statement]*line{} // by type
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
