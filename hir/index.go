package hir

// RuleIndex holds the tables that select the rules worth trying.
type RuleIndex struct{}
