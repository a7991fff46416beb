// Package hir says how a program runs: matchers, rule code and flows, with
// every choice of strategy made.
package hir

import (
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
}
