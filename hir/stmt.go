package hir

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// Stmt is a statement of a [Func].
type Stmt interface{ isStmt() }

// Comment is text above the next statement. Codegen escapes and wraps it, so any text is safe.
type Comment struct {
	Text string
	// Remark marks a comment on a step within a rule. Any other comment starts a new paragraph of
	// code, and gets an empty line above it.
	Remark bool
}

// Define declares Vars for the rest of the block. They are initialized with the results of Value,
// or to zero if Value is nil. Unlike in Go, a variable may go unused.
type Define struct {
	Vars  []*Var
	Value Expr
}

// Assign stores the results of Value in Targets.
type Assign struct {
	Targets []Expr
	Value   Expr
}

// Do makes a call that has no results.
type Do struct{ Call Expr }

// If is Go's if.
type If struct {
	Cond       Expr
	Then, Else []Stmt
	// Guard marks a check that lowering added, such as a test for nil. After a guard, Cond is
	// false, because Then returns, breaks, or makes Cond false. A guard has no Else. A pass may
	// drop a guard whose Cond it knows to be false already.
	Guard bool
}

// Switch runs the case that lists the value of Tag, or else Default.
type Switch struct {
	Tag     Expr
	Cases   []*Case
	Default []Stmt
}

// Case is one case of a [Switch].
type Case struct {
	Values []Expr
	Body   []Stmt
}

// Range is `for Key, Value := range Over`. Either variable may be nil.
type Range struct {
	Key, Value *Var
	Over       Expr
	Body       []Stmt
}

// Loop is `for Init; Cond; Post`. Any of the three may be nil.
type Loop struct {
	Init *Define
	Cond Expr
	Post *Assign
	Body []Stmt
}

// Block is a list of statements that a [Break] can jump out of. Name suggests a label for the
// block.
type Block struct {
	Name string
	Body []Stmt
}

// Break leaves Target: an enclosing [Range], [Loop] or [Block].
type Break struct{ Target Stmt }

// Return returns Values, or the results of a single call.
type Return struct{ Values []Expr }

func (*Comment) isStmt() {}
func (*Define) isStmt()  {}
func (*Assign) isStmt()  {}
func (*Do) isStmt()      {}
func (*If) isStmt()      {}
func (*Switch) isStmt()  {}
func (*Range) isStmt()   {}
func (*Loop) isStmt()    {}
func (*Block) isStmt()   {}
func (*Break) isStmt()   {}
func (*Return) isStmt()  {}

// Code is a declaration of the source as Go functions, and the types and tables that they need.
type Code struct {
	Source ir.Decl
	Test   bool // the code belongs in the generated test file
	// the build constraint of the source file; helpers are shared only under equal constraints
	Constraint string
	Funcs      []*Func
	Structs    []*Struct
	Tables     []*Table
	Index      *RuleIndex // the tables that select the rules of a large set, or nil
}

// Func is a Go function or method. If Doc starts with "$name", codegen replaces that word by the
// final name of the function. The Doc of a [Struct] and of a [Table] works the same way.
type Func struct {
	Name     *Symbol // codegen never alters the name of a method
	Doc      []string
	Receiver *Var // nil unless it is a method
	Params   []*Var
	Results  []types.Type
	Body     []Stmt
}

// Struct is a struct type that generated code declares. Codegen writes the names of Fields
// unchanged. A field without a name is embedded.
type Struct struct {
	Name   *Symbol
	Doc    []string
	Fields []*Var
}

// Table is a package-level variable that never changes. Few need any work at start-up.
type Table struct {
	Name  *Symbol
	Doc   []string
	Value Expr
	// If Value is nil, the table is a static hash table of these Words or else of these Integers.
	Words    []string
	Integers []int64
}

// Leaves reports whether every path through body ends in a return, a break out of body, or an
// endless loop, so that a statement appended to body would be unreachable.
func Leaves(body []Stmt) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *Return, *Break:
		return true
	case *If:
		return Leaves(last.Then) && Leaves(last.Else)
	case *Switch:
		return Leaves(last.Default) && !slices.ContainsFunc(last.Cases, func(c *Case) bool { return !Leaves(c.Body) })
	case *Block:
		return Leaves(last.Body) && !Breaks(last.Body, last)
	case *Loop:
		return last.Cond == nil && !Breaks(last.Body, last)
	}
	return false
}

// Breaks reports whether body contains, at any depth, a [Break] that jumps out of target.
func Breaks(body []Stmt, target Stmt) bool {
	found := false
	WalkStmts(body, func(s Stmt) {
		if b, ok := s.(*Break); ok && b.Target == target {
			found = true
		}
	})
	return found
}
