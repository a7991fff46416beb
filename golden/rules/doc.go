// Package rules tests generated rules and rule sets end to end: against hand-written answers,
// against an independent evaluator, and against golden files.
package rules
