package lower

import (
	"go/constant"
	"go/token"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func lowerConstant(e *ir.Const) hir.Expr {
	switch kind := ir.KindOf(e.Typ); kind {
	case ir.KindDecimal, ir.KindReal:
		decimal := &hir.DecimalConst{Value: e.Rat(), Literal: goLiteral(e)}
		if kind == ir.KindReal {
			return exact(hir.ExactFromDecimal, decimal)
		}
		return decimal
	}
	return plainConstant(e)
}

// plainConstant lowers a constant of a type for which Go has constants too.
func plainConstant(e *ir.Const) *hir.Const {
	return &hir.Const{Value: e.Value, Type: e.Typ, Object: e.Object, Literal: goLiteral(e)}
}

// goLiteral returns the number e as the user wrote it, such as 5.90 or 50_000, if Go reads that
// text as the same value. It returns "" for any other constant, such as 010, which is 8 in Go.
func goLiteral(e *ir.Const) string {
	kind := ir.KindOf(e.Typ)
	digits, negative := strings.CutPrefix(e.Written, "-")
	if !kind.IsNumber() || digits == "" || digits[0] < '0' || digits[0] > '9' {
		return ""
	}
	literal := token.INT
	if strings.Contains(digits, ".") && !kind.IsInteger() {
		literal = token.FLOAT
	}
	value := constant.MakeFromLiteral(digits, literal, 0)
	if value.Kind() == constant.Unknown {
		return ""
	}
	if negative {
		value = constant.UnaryOp(token.SUB, value, 0)
	}
	if kind == ir.KindFloat {
		value = ir.Represent(value, e.Typ) // rounded to the float type, as e.Value is
	}
	if value == nil || !constant.Compare(value, token.EQL, e.Value) {
		return ""
	}
	return e.Written
}
