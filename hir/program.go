// Package hir says how a program runs: matchers, rule code and flows, with
// every choice of strategy made.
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
