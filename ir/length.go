package ir

// Lines returns a generous estimate of how many lines of Go it takes to evaluate e, which may be
// nil. Lowering uses it to split long functions, so it includes the fast paths that later passes
// add.
func Lines(e Expr) (lines int) {
	const nodesPerLine = 6 // a long line is more work for the Go compiler, so it counts as several
	if e != nil {
		Walk(e, func(e Expr) { lines += ownLines(e) })
	}
	return lines + Size(e)/nodesPerLine
}

func ownLines(e Expr) (lines int) {
	const check, choice, quickPath = 4, 5, 3
	if CanFail(e) {
		lines = check
	}
	switch node := e.(type) {
	case *Cond, *Coalesce:
		return choice
	case *Fold:
		return lines + (2+len(node.Inner))*choice + quickPath
	case *Record:
		return len(node.Fields)
	case *Map:
		return len(node.Entries)
	case *Matches:
		if node.Capture != nil {
			return 1 + len(node.Capture.Groups)
		}
	case *NonNil:
		if _, isVariable := node.X.(*Ref); isVariable { // a function checks each variable for nil only once
			return 0
		}
		return check
	case *Index, *Lookup:
		return check
	case *Logical:
		return len(node.Terms)
	case *Bind, *Call:
		return lines + 1
	case *Arith, *Compare, *Convert, *Builtin:
		exact := isExact(e)
		Children(e, func(operand *Expr) { exact = exact || isExact(*operand) })
		if exact {
			return lines + quickPath
		}
	}
	return lines
}

func isExact(e Expr) bool { return KindOf(e.Type()) == KindDecimal || KindOf(e.Type()) == KindReal }

// StatementLines is [Lines] for statements, with those inside them.
func StatementLines(body ...Stmt) (lines int) {
	const statement = 3
	WalkStmts(body, func(Stmt) { lines += statement })
	Roots(&Test{Body: body}, func(root *Expr) { lines += Lines(*root) })
	return lines
}

// Runs splits items into consecutive groups of at most limit lines each. An item that is longer
// than limit gets a group to itself. There is always at least one group, which may be empty.
func Runs[T any](items []T, limit int, linesOf func(T) int) (runs [][]T) {
	start, lines := 0, 0
	for i, item := range items {
		more := linesOf(item)
		lines += more
		if lines > limit && i > start {
			runs = append(runs, items[start:i])
			start, lines = i, more
		}
	}
	return append(runs, items[start:])
}
