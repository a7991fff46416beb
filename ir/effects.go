package ir

// CanFail reports whether e itself can end the evaluation with an error, whatever its operands
// do. It judges by operator and type alone. Being missing is not failing.
func CanFail(e Expr) bool {
	switch e := e.(type) {
	case *LetRef, *CallRule, *TimeAdd, *TimeSub:
		return true
	case *NonNil:
		return !e.Optional
	case *Index:
		return !e.Optional
	case *Lookup:
		return !e.Optional
	case *Call:
		return e.Fallible
	case *Convert:
		return !e.Optional && e.Narrows()
	case *Neg:
		return KindOf(e.Typ) == KindSigned
	case *Arith:
		if KindOf(e.Typ) == KindFraction {
			return e.Op == Quo
		}
		return e.Op != BitAnd && e.Op != BitOr && e.Op != BitXor
	case *Fold:
		return e.Op == FoldMin || e.Op == FoldMax || e.Op == FoldSum && KindOf(e.Typ) != KindFraction
	case *Builtin:
		switch e.Func {
		case FuncAbs:
			return KindOf(e.Typ) == KindSigned
		case FuncRound, FuncFloor, FuncCeil, FuncTrunc, FuncParseInt, FuncParseFloat, FuncParseTime:
			return true
		}
	}
	return false
}

// Narrows reports whether some value of X's type is out of the range of Typ.
func (c *Convert) Narrows() bool {
	from, to := KindOf(c.X.Type()), KindOf(c.Typ)
	switch {
	case to.IsInteger() || to == KindDuration:
		return !Fits(c.X.Type(), c.Typ)
	case to == KindFloat && from == KindFloat:
		fromBits, _ := Bits(c.X.Type())
		toBits, _ := Bits(c.Typ)
		return toBits < fromBits
	}
	return to == KindFloat && from == KindFraction
}

// Operands gives the values that explain the outcome of the condition e: the two sides of a
// comparison, or what is tested by `in`, `matches` and the like. It looks through [Not].
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Not:
		return Operands(e.X)
	case *Bind:
		return []Expr{e.Value}
	case *InMap:
		return []Expr{e.Key}
	case *Compare, *ListsEqual, *IsNil, *InSet, *InRange, *InSlice, *Matches, *Builtin:
		var operands []Expr
		Children(e, func(child *Expr) { operands = append(operands, *child) })
		return operands
	}
	return nil
}
