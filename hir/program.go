// Package hir is the intermediate representation between lowering and code generation. Where
// package ir says what a program means, hir says how it runs, with every strategy chosen.
//
// Rules, flows and tests become [Func] values, whose statements and expressions are close to Go's.
// Every check that can fail is an explicit statement. For example, the expression `o.Total > 100`,
// where o is a pointer, becomes a guard and then a plain comparison:
//
//	if o == nil { return false, rulegen.Fail(…) }
//	return o.Total > 100, nil
//
// Regexes are described by package hir/match, and the index of a rule set by package hir/index.
package hir

import (
	"iter"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
)

// Program is a lowered ir.Program.
type Program struct {
	Source *ir.Program
	Files  []*File
}

// File is one lowered .rules file.
type File struct {
	Source   *ir.File
	Matchers []*match.Matcher
	Sets     []*match.Set
	Code     []*Code // its rules, rule sets, flows and tests, in order
}

// Code returns the code of all files, in order.
func (p *Program) Code() []*Code {
	var all []*Code
	for _, file := range p.Files {
		all = append(all, file.Code...)
	}
	return all
}

// EachCode is [ir.Compiling] for lowered declarations: a panic in the loop names the declaration.
func EachCode(all []*Code) iter.Seq[*Code] {
	return ir.Compiling(all, func(code *Code) ir.Decl { return code.Source })
}
