package check

import (
	"go/types"

	"github.com/rulegen/rulegen/frontend/syntax"
)

func (c *checker) listFromSheet(decl *syntax.Const, _ types.Type) operand {
	c.errorf(decl.From.Range, "a const cannot be read from a sheet yet")
	return invalid
}
