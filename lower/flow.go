package lower

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (l *lowerer) flow(source *ir.Flow) *hir.Code { return &hir.Code{Source: source} }

func (l *lowerer) test(source *ir.Test) *hir.Code { return &hir.Code{Source: source, Test: true} }
