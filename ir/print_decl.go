package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// The String methods of declarations show their expressions as [Format] does, and end each line.

func (r *Rule) String() string {
	var p printer
	p.signature(mark(r.TraceName != "", "traced ", "")+"rule", r.Name, r.Params)
	p.line(r.Result, " = ", r.Body)
	return p.String()
}

func (r *RuleSet) String() string {
	var p printer
	keyword, mode := "ruleset", fmt.Sprint(r.Mode, " ")
	if r.IsRule() {
		keyword, mode = "rule", ""
	}
	p.signature(mark(r.TraceName != "", "traced ", "")+keyword, r.Name, r.Params)
	p.nest(func() {
		for _, let := range r.Lets {
			p.line("let ", let.Name, " ", let.Value.Type(), " = ", let.Value)
		}
		for _, clause := range r.Clauses {
			p.line(mark(clause.Label != "", strconv.Quote(clause.Label)+": ", ""), "when ", clause.When, " then ", clause.Then)
		}
		if r.Otherwise != nil {
			p.line(mark(r.IsRule(), "", "otherwise "), r.Otherwise)
		}
		if r.Finish != nil {
			p.line("add up in ", r.Total.Type, ", giving ", r.Finish)
		}
	}, mode, r.Result, " ")
	return p.String()
}

func (f *Flow) String() string {
	var p printer
	p.signature("flow", f.Name, f.Params)
	p.nest(func() {
		for _, v := range f.Vars {
			p.line("var ", v.Var.Name, " ", v.Var.Type, " = ", v.Value, formatWas(v.Was))
		}
		if f.Anytime != nil {
			p.nest(func() { p.cases(f.Anytime.Cases, nil) }, "anytime ")
		}
		if f.OnError != nil {
			p.block(f.OnError.Body, "on error as ", f.OnError.Error.Name, " ")
		}
		for _, state := range f.States {
			p.nest(func() {
				p.stmts(state.Body)
				if state.Listen != nil {
					p.listen(state.Listen)
				}
			}, "state ", state.Name, formatWas(state.Was), " ")
		}
	})
	return p.String()
}

func formatWas(names []string) string {
	return mark(names != nil, " was "+strings.Join(names, ", "), "")
}

func (t *Test) String() string {
	var p printer
	p.block(t.Body, "test ", strconv.Quote(t.Name), " ")
	return p.String()
}

func (p *printer) signature(keyword, name string, params []*Var) {
	printEach(p, keyword+" "+name+"(", params, ", ", ") ", func(v *Var) { p.print(v.Name, " ", v.Type) })
}

func (p *printer) line(parts ...any) {
	p.WriteString(strings.Repeat("    ", p.depth))
	p.print(parts...)
	p.WriteByte('\n')
}

// nest writes the parts of head and "{" on one line, calls body to write lines that are indented
// one level more, and closes with "}".
func (p *printer) nest(body func(), head ...any) {
	p.line(append(head, "{")...)
	p.depth++
	body()
	p.depth--
	p.line("}")
}

func (p *printer) block(body []Stmt, head ...any) { p.nest(func() { p.stmts(body) }, head...) }

func (p *printer) cases(cases []*Case, otherwise []Stmt) {
	for _, c := range cases {
		p.block(c.Body, "case ", c.Cond, " ")
	}
	if len(otherwise) > 0 {
		p.block(otherwise, "otherwise ")
	}
}

func (p *printer) listen(l *Listen) {
	p.nest(func() {
		p.cases(l.Cases, nil)
		if l.Otherwise != nil {
			p.block(l.Otherwise.Body, "otherwise ")
		}
		if l.Silence != nil {
			p.block(l.Silence.Body, "silence ")
		}
	}, "listen ", mark(l.Within > 0, fmt.Sprintf("within %v after %v ", l.Within, l.After), ""))
}

func (p *printer) stmts(body []Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *Define:
			p.line("let ", s.Var.Name, " ", s.Var.Type, " = ", s.Value)
		case *Assign:
			p.line(s.Var.Name, " = ", s.Value)
		case *Say:
			p.line("say ", s.Value)
		case *Do:
			p.line(s.Call)
		case *If:
			p.nest(func() { p.cases(s.Cases, s.Else) }, "if ")
		case *Match:
			p.nest(func() { p.cases(s.Cases, s.Otherwise) }, "match ", s.Subject.Name, " = ", s.Value, " ")
		case *Goto:
			p.line("goto ", s.Target.Name)
		case *CallState:
			p.line("call ", s.Target.Name)
		case *Return:
			p.line("return")
		case *Again:
			p.line("again")
		case *End:
			p.line("end")
		case *Expect:
			p.line("expect ", s.Cond)
		case *ExpectFailure:
			p.line("expect fails ", s.X)
		case *Start:
			p.line("start ", s.Flow.Name, formatArgs(s.Args))
		case *Hear:
			p.line("hear ", s.Value)
		case *Wait:
			p.line("wait ", s.Value)
		}
	}
}

func formatArgs(args []Expr) string {
	var p printer
	p.list("(", args, ", ", ")")
	return p.String()
}
