package hir

import (
	"fmt"
	"go/token"
	"go/types"
	"path"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// String lists the code in a form close to Go.
func (c *Code) String() string {
	p := &printer{}
	for _, s := range c.Structs {
		p.line("struct %s(%s)", s.Name, p.declared(s.Fields))
	}
	for _, t := range c.Tables {
		if t.Integers != nil {
			p.line("table %s = hash of %d", t.Name, t.Integers)
		} else if t.Value == nil {
			p.line("table %s = hash of %q", t.Name, t.Words)
		} else {
			p.line("table %s = %s", t.Name, p.expr(t.Value))
		}
	}
	if c.Index != nil {
		p.line("%v", c.Index)
	}
	for _, f := range c.Funcs {
		p.names, p.taken = nil, nil
		params := f.Params
		if f.Receiver != nil {
			params = append([]*Var{f.Receiver}, params...)
		}
		p.block(fmt.Sprintf("func %s(%s) (%s)", f.Name, p.declared(params), join(f.Results, ir.TypeString)), f.Body)
	}
	return p.out.String()
}

// ExprString formats e in a form close to Go, for listings and error messages.
func ExprString(e Expr) string { return new(printer).expr(e) }

// Keys turns expressions into strings that can serve as map keys. Two expressions get the same key
// only if they have the same structure and read the same variables. Keys from different Keys values
// are not comparable. The zero value is ready to use.
type Keys struct{ printer printer }

// Of returns the key of e.
func (k *Keys) Of(e Expr) string {
	k.printer.exact = true
	return k.printer.expr(e)
}

type printer struct {
	out   strings.Builder
	depth int
	exact bool // print for [Keys]: distinct variables, symbols and packages get distinct text
	names map[*Var]string
	taken map[string]int
}

func (p *printer) line(format string, args ...any) {
	p.out.WriteString(strings.Repeat("  ", p.depth))
	fmt.Fprintf(&p.out, format+"\n", args...)
}

func (p *printer) block(head string, body []Stmt) {
	p.line("%s", head)
	p.depth++
	for _, s := range body {
		p.stmt(s)
	}
	p.depth--
}

func (p *printer) stmt(s Stmt) {
	switch s := s.(type) {
	case *Comment:
		p.line("// %s", strings.Join(strings.Fields(s.Text), " "))
	case *Define, *Assign:
		p.line("%s", p.simple(s))
	case *Do:
		p.line("%s", p.expr(s.Call))
	case *If:
		word := "if "
		if s.Guard {
			word = "guard "
		}
		p.block(word+p.expr(s.Cond), s.Then)
		if len(s.Else) > 0 {
			p.block("else", s.Else)
		}
	case *Switch:
		p.line("switch %s", p.expr(s.Tag))
		for _, c := range s.Cases {
			p.block("case "+p.list(c.Values), c.Body)
		}
		if len(s.Default) > 0 {
			p.block("default", s.Default)
		}
	case *Range:
		p.block(fmt.Sprintf("for %s, %s in %s", p.name(s.Key), p.name(s.Value), p.expr(s.Over)), s.Body)
	case *Loop:
		head := "loop"
		if s.Init != nil {
			head += " from " + p.simple(s.Init)
		}
		if s.Cond != nil {
			head += " while " + p.expr(s.Cond)
		}
		if s.Post != nil {
			head += " step " + p.simple(s.Post)
		}
		p.block(head, s.Body)
	case *Block:
		p.block("block "+s.Name, s.Body)
	case *Break:
		if block, ok := s.Target.(*Block); ok {
			p.line("leave %s", block.Name)
		} else {
			p.line("break")
		}
	case *Return:
		p.line("%s", strings.TrimSpace("return "+p.list(s.Values)))
	}
}

func (p *printer) simple(s Stmt) string {
	if assign, ok := s.(*Assign); ok {
		return p.list(assign.Targets) + " = " + p.expr(assign.Value)
	}
	define := s.(*Define)
	if define.Value == nil {
		return "var " + p.declared(define.Vars)
	}
	return join(define.Vars, p.name) + " := " + p.expr(define.Value)
}

func (p *printer) declared(vars []*Var) string {
	return join(vars, func(v *Var) string { return p.name(v) + " " + ir.TypeString(v.Type) })
}

// name returns the text for v. Where several variables have the same name, it appends #2, #3 and so
// on to tell them apart.
func (p *printer) name(v *Var) string {
	switch {
	case v == nil:
		return "_"
	case v.Role == Status && !p.exact:
		return v.Name
	case p.names == nil:
		p.names, p.taken = map[*Var]string{}, map[string]int{}
	}
	if _, named := p.names[v]; !named {
		p.names[v] = v.Name
		p.taken[v.Name]++
		if p.taken[v.Name] > 1 || p.exact {
			p.names[v] += fmt.Sprintf("#%d", p.taken[v.Name])
		}
	}
	return p.names[v]
}

func (p *printer) list(list []Expr) string { return join(list, p.expr) }

func (p *printer) operand(e Expr) string {
	switch e.(type) {
	case *Unary, *Binary, *Logical, *In, *Matches:
		return "(" + p.expr(e) + ")"
	}
	return p.expr(e)
}

func (p *printer) expr(e Expr) string {
	switch e := e.(type) {
	case *Var:
		return p.name(e)
	case *Const:
		if e.Object != nil && !p.exact {
			return e.Object.Name()
		}
		return e.Value.ExactString()
	case *Zero:
		if e.Type == nil {
			return "nil"
		}
		return "zero(" + p.typeName(e.Type) + ")"
	case *Name:
		return p.qualified(e)
	case *Symbol:
		if p.exact {
			return fmt.Sprintf("%p", e)
		}
		return e.Name
	case *Unary:
		return e.Op.String() + p.operand(e.X)
	case *Binary:
		return p.operand(e.X) + " " + e.Op.String() + " " + p.operand(e.Y)
	case *Logical:
		terms := make([]string, len(e.Terms))
		for i, term := range e.Terms {
			terms[i] = p.expr(term)
			if Precedence(term) <= token.LAND.Precedence() {
				terms[i] = "(" + terms[i] + ")"
			}
		}
		return strings.Join(terms, " "+e.Op.String()+" ")
	case *Select:
		return p.operand(e.X) + "." + e.Name
	case *Index:
		return p.operand(e.X) + "[" + p.expr(e.Index) + "]"
	case *Call:
		if e.Spread {
			return p.operand(e.Func) + "(" + p.list(e.Args) + "...)"
		}
		return p.operand(e.Func) + "(" + p.list(e.Args) + ")"
	case *Convert:
		return p.typeName(e.Type) + "(" + p.expr(e.X) + ")"
	case *Composite:
		return p.typeName(e.Type) + "{" + join(e.Elems, p.elem) + "}"
	case *In:
		return p.operand(e.X) + " in [" + join(e.Set.Values, func(c *Const) string { return p.expr(c) }) + "]"
	case *MatchFunc:
		return "match(" + e.Regex.Name + ")"
	case *Instructions:
		return fmt.Sprintf("(%d instructions)", len(e.Program))
	case *Matches:
		text := p.operand(e.X) + " matches " + e.Regex.Name
		if p.exact {
			text += fmt.Sprintf("@%p", e.Regex)
		}
		if e.Groups != nil {
			text += " as " + p.expr(e.Groups)
		}
		return text
	case *Exact:
		if e.Op.IsMethod() {
			return p.operand(e.Args[0]) + "." + e.RuntimeName() + "(" + p.list(e.Args[1:]) + ")"
		}
		return "exact." + e.RuntimeName() + "(" + p.list(e.Args) + ")"
	case *DecimalConst:
		return "decimal(" + e.Value.RatString() + ")"
	}
	panic(fmt.Sprintf("hir: unknown expression %T", e))
}

func (p *printer) qualified(n *Name) string {
	name := n.Name
	if len(n.TypeArgs) > 0 {
		name += "[" + join(n.TypeArgs, p.typeName) + "]"
	}
	switch {
	case n.Path == Universe:
		return name
	case p.exact:
		return n.Path + "." + name
	case n.Path == Runtime:
		return "rulegen." + name
	}
	return path.Base(n.Path) + "." + name
}

func (p *printer) elem(e Elem) string {
	switch {
	case e.Key != nil:
		return p.expr(e.Key) + ": " + p.expr(e.Value)
	case e.Field != "":
		return e.Field + ": " + p.expr(e.Value)
	}
	return p.expr(e.Value)
}

func (p *printer) typeName(t types.Type) string {
	if p.exact {
		return types.TypeString(t, nil)
	}
	return ir.TypeString(t)
}

func join[T any](list []T, text func(T) string) string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

// Precedence returns the precedence of e's outermost operator, on the scale of package go/token.
func Precedence(e Expr) int {
	switch e := e.(type) {
	case *Binary:
		return e.Op.Precedence()
	case *Logical:
		return e.Op.Precedence()
	case *Unary:
		return token.UnaryPrec
	}
	return token.HighestPrec
}
