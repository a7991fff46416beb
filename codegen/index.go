package codegen

import "github.com/rulegen/rulegen/hir"

// ruleIndex declares the tables of index.
func (e *emitter) ruleIndex(index *hir.RuleIndex) {}
