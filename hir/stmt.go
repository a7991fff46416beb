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

// Define declares Vars for the rest of the block, with the results of Value or, if that is nil,
// as zero. They need not be read.
type Define struct {
	Vars  []*Var
	Value Expr
}

// Assign stores the results of Value.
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
	// Guard says that Cond is false afterwards, because Then either leaves or makes it so.
	// A guard has no Else, and a pass may drop one whose Cond it knows to be false.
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

// Block is a scope that a [Break] can leave. Name is a wish for its label.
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
	Source     ir.Decl
	Test       bool   // it belongs in the generated test file
	Constraint string // of its file. Code shares helpers only with code that is built with it.
	Funcs      []*Func
	Structs    []*Struct
	Tables     []*Table
	Index      *RuleIndex // the tables that select the rules of a large set, or nil
}

// Func is a Go function or method. In Doc, as in that of a [Struct] or [Table], "$name" at the
// start stands for the name that codegen settles on.
type Func struct {
	Name     *Symbol // of a method, written as it is
	Doc      []string
	Receiver *Var // nil unless it is a method
	Params   []*Var
	Results  []types.Type
	Body     []Stmt
}

// Struct is a struct type. Field names are written as they are; a field with none is embedded.
type Struct struct {
	Name   *Symbol
	Doc    []string
	Fields []*Var
}

// Table is a package-level variable that never changes and needs no work at start-up.
type Table struct {
	Name  *Symbol
	Doc   []string
	Value Expr
	Words []string // in place of Value: a hash table of these, as the index has
}

// Leaves reports whether control never reaches the end of body.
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

// Breaks reports whether body holds a [Break] of target.
func Breaks(body []Stmt, target Stmt) bool {
	found := false
	WalkStmts(body, func(s Stmt) {
		if b, ok := s.(*Break); ok && b.Target == target {
			found = true
		}
	})
	return found
}
