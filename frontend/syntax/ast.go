// Package syntax parses a .rules file into a syntax tree, and formats its text in the standard
// layout.
//
// Every node embeds the [diag.Range] that it covers, which gives its position and its source text.
// If parsing reported no error, no required field of the tree is nil.
package syntax

import (
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// A Node is any part of the tree.
type Node interface {
	Span() diag.Range
}

// A File is one .rules file.
type File struct {
	Source     *diag.Source
	Constraint string // of its //go:build line, or ""
	Imports    []*Import
	Decls      []Decl       // in source order
	Inputs     []*StringLit // the paths of the tables and pattern files that the file names
}

// An Import is `import [Name] "path"`.
type Import struct {
	diag.Range
	Name *Name // nil for the package's own name; may be "_" or "."
	Path *StringLit
}

// A Decl is a *Const, *TypeDecl, *Regex, *RegexSet, *Rule, *RuleSet, *Flow, *Service or *Test.
type Decl interface {
	Node
	decl()
}

// Header is what every named declaration starts with.
type Header struct {
	diag.Range
	Keyword string
	Traced  bool   // the word `traced` precedes the keyword of a rule or rule set
	Doc     string // the // comment directly above, without the slashes and one space; lines joined by "\n"
	Name    *Name
}

// Head returns h, so that one case of a type switch can take every [NamedDecl].
func (h *Header) Head() *Header { return h }

// A NamedDecl is any declaration but a test.
type NamedDecl interface {
	Decl
	Head() *Header
}

// A Const is `const Name [Type] = Value`, or `const Name Type from From [sheet Sheet]`.
type Const struct {
	Header
	Type  Type       // nil if omitted
	Value Expr       // nil if From is set
	From  *StringLit // nil if Value is set
	Sheet *StringLit // nil if omitted
}

// A Regex is `regex Name = Pattern`.
type Regex struct {
	Header
	Pattern Expr
}

// A Rule is `rule Name(Params) Result = Value` or `rule Name(Params) Result { Lets Value }`.
type Rule struct {
	Header
	Params []*Field // each has at least one name
	Result Type
	Lets   []*Let
	Value  Expr
}

// A RuleSet is `ruleset Name(Params) Mode Result { Body Otherwise }`.
type RuleSet struct {
	Header
	Params    []*Field // each has at least one name
	Mode      ir.Mode
	Result    Type
	Body      []Stmt     // *Let, *When and *Table, in source order
	Otherwise *Otherwise // nil if absent; the checker decides whether Mode allows or needs one
}

// Otherwise is `otherwise Value` in a rule set.
type Otherwise struct {
	diag.Range
	Value Expr
}

// A Flow is `flow Name(Params) { Vars States }`.
type Flow struct {
	Header
	Params  []*Field // each has at least one name
	Vars    []*Var
	States  []*State
	Anytime *Anytime // nil if omitted
	OnError *OnError // nil if omitted
}

// An Anytime is `anytime { Cases }`.
type Anytime struct {
	diag.Range
	Keyword diag.Range
	Cases   []*Case
}

// An OnError is `on error [as Name] Body`.
type OnError struct {
	diag.Range
	Name *Name // nil if omitted
	Body *Block
}

// A Var is `var Name [Type] = Value [was Was]`.
type Var struct {
	diag.Range
	Name  *Name
	Type  Type // nil if omitted
	Value Expr
	Was   []*Name
}

// A State is `state Name [was Was] Body`.
type State struct {
	Header
	Was  []*Name
	Body *Block
}

// A Test is `test "Name" Body`. Its body holds *Let, *Expect, *Start, *Hear and *Wait.
type Test struct {
	diag.Range
	Doc  string
	Name *StringLit
	Body *Block
}

func (*Const) decl()   {}
func (*Regex) decl()   {}
func (*Rule) decl()    {}
func (*RuleSet) decl() {}
func (*Flow) decl()    {}
func (*Test) decl()    {}

// A Stmt is one item between braces. The parser admits each kind only where it may stand.
type Stmt interface {
	Node
	stmt()
}

// A Block is `{ Stmts }`.
type Block struct {
	diag.Range
	Stmts []Stmt
}

type (
	// Let is `let Name = Value`, in a rule set, a state or a test.
	Let struct {
		diag.Range
		Name  *Name
		Value Expr
	}

	// When is `["Label":] when Cond then Value`, in a rule set.
	When struct {
		diag.Range
		Label *StringLit // nil if omitted
		Cond  Expr
		Value Expr
	}

	// Table is `table File [sheet Sheet]`, in a rule set.
	Table struct {
		diag.Range
		File  *StringLit
		Sheet *StringLit // nil if omitted
	}

	// Say is `say Value`.
	Say struct {
		diag.Range
		Value Expr
	}

	// Assign is `Name = Value`.
	Assign struct {
		diag.Range
		Name  *Name
		Value Expr
	}

	// CallStmt is a call made for its effect.
	CallStmt struct {
		diag.Range
		Call *Call
	}

	// If is `if Cond Then [else Else]`. An `else if` is an Else that holds one *If.
	If struct {
		diag.Range
		Cond Expr
		Then *Block
		Else *Block // nil if omitted
	}

	// Match is `match Value { Cases [otherwise Otherwise] }`.
	Match struct {
		diag.Range
		Value     Expr
		Cases     []*Case
		Otherwise *Block // nil if omitted
	}

	// Listen is `listen [within Within [after After]] { Cases [otherwise Otherwise] [silence Silence] }`.
	Listen struct {
		diag.Range
		Keyword   diag.Range
		Within    Expr // nil if omitted
		After     Expr // nil if omitted
		Cases     []*Case
		Otherwise *Block // nil if omitted
		Silence   *Block // nil if omitted
	}

	// Goto is `goto State`.
	Goto struct {
		diag.Range
		State *Name
	}

	// CallState is `call State`.
	CallState struct {
		diag.Range
		State *Name
	}

	// Return is `return`.
	Return struct{ diag.Range }

	// Again is `again`.
	Again struct{ diag.Range }

	// End is `end`.
	End struct{ diag.Range }

	// Expect is `expect [fails] Value`.
	Expect struct {
		diag.Range
		Fails bool
		Value Expr
	}

	// Start is `start Flow(args)`.
	Start struct {
		diag.Range
		Call *Call
	}

	// Hear is `hear Text`.
	Hear struct {
		diag.Range
		Value Expr
	}

	// Wait is `wait Duration`.
	Wait struct {
		diag.Range
		Value Expr
	}
)

// A Case is `case Tests [if Guard] Body`. It holds when any of its tests does, and then its guard.
type Case struct {
	diag.Range
	Tests []*CaseTest
	Guard Expr // nil if omitted
	Body  *Block
}

// A CaseTest is a comparison without its left side, or a bare value.
type CaseTest struct {
	diag.Range
	Op      Op   // a comparison; NoOp for a bare value
	Negated bool // `not` precedes Op
	Value   Expr
	As      *Name // only after OpMatches; nil if omitted
}

func (*Let) stmt()       {}
func (*When) stmt()      {}
func (*Table) stmt()     {}
func (*Say) stmt()       {}
func (*Assign) stmt()    {}
func (*CallStmt) stmt()  {}
func (*If) stmt()        {}
func (*Match) stmt()     {}
func (*Listen) stmt()    {}
func (*Goto) stmt()      {}
func (*CallState) stmt() {}
func (*Return) stmt()    {}
func (*Again) stmt()     {}
func (*End) stmt()       {}
func (*Expect) stmt()    {}
func (*Start) stmt()     {}
func (*Hear) stmt()      {}
func (*Wait) stmt()      {}
