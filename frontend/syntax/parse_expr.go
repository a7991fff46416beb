package syntax

// binaryOps maps each spelling of a binary operator, such as "and" and "&&", to its Op.
var binaryOps = func() map[string]Op {
	ops := map[string]Op{"||": OpOr, "&&": OpAnd}
	for op := OpOr; op <= OpPower; op++ {
		if op != OpNot {
			ops[op.String()] = op
		}
	}
	return ops
}()

// OpOf returns the binary operator that is spelled so, or NoOp.
func OpOf(spelling string) Op { return binaryOps[spelling] }

func (op Op) isAdditive() bool       { return OpAdd <= op && op <= OpXor }
func (op Op) isMultiplicative() bool { return OpMul <= op && op <= OpShiftRight }

// binaryOp returns the operator that the current token is, or NoOp.
func (p *parser) binaryOp() Op {
	if p.tok.kind == word && p.ahead.text == "=" {
		return NoOp // the next statement assigns to a variable with a name such as `matches`
	}
	if p.at("says") && !p.aheadIsWords() {
		return NoOp
	}
	return binaryOps[p.tok.text]
}

// aheadIsWords reports whether the token after `says` can start its right side. If not, `says` is a
// user's name, as in `case says + 1` or in the statement `says(x)`.
func (p *parser) aheadIsWords() bool {
	switch next := p.ahead; next.kind {
	case symbol:
		return next.start > p.tok.end && (next.text == "(" || next.text == "[")
	case word:
		return binaryOps[next.text] == NoOp && next.text != "if"
	}
	return true
}

// expr = or [ "?" expr ":" expr ] .
func (p *parser) expr() Expr {
	p.nest()
	x := p.or()
	if p.accept("?") {
		then := p.expr()
		p.mark(standsApart)
		p.expect(":", `and the other value, as in "condition ? a : b"`)
		otherwise := p.expr()
		x = &Conditional{p.since(x.Span()), x, then, otherwise}
	}
	p.unnest()
	return x
}

// leftChain parses `operand { operator operand }`, grouping from the left. belongs selects the
// operators of this precedence level, and operand parses one operand.
func (p *parser) leftChain(belongs func(Op) bool, operand func(*parser) Expr) Expr {
	outer := p.beginChain()
	x := operand(p)
	for op := p.binaryOp(); belongs(op); op = p.binaryOp() {
		p.link()
		at := p.advance()
		y := operand(p)
		p.grow()
		x = &Binary{Range: p.since(x.Span()), Op: op, OpRange: at, X: x, Y: y}
	}
	p.offerOps(belongs)
	p.endChain(outer)
	return x
}

// or = and { ( "or" | "||" ) and } .
func (p *parser) or() Expr { return p.leftChain(func(op Op) bool { return op == OpOr }, (*parser).and) }

// and = not { ( "and" | "&&" ) not } .
func (p *parser) and() Expr {
	return p.leftChain(func(op Op) bool { return op == OpAnd }, (*parser).not)
}

// not = ( "not" | "!" ) not | comparison .
func (p *parser) not() Expr {
	if !p.at("not") && !p.at("!") {
		return p.comparison()
	}
	return p.prefix(OpNot, (*parser).not)
}

// prefix parses the unary operator op, which is the current token, and its operand.
func (p *parser) prefix(op Op, operand func(*parser) Expr) Expr {
	p.nest()
	if p.tok.kind == symbol {
		p.mark(joinsNext)
	}
	start := p.advance()
	x := operand(p)
	p.unnest()
	return &Unary{p.since(start), op, x}
}

// comparison = coalesce [ [ "not" ] operator comparand ] .
func (p *parser) comparison() Expr {
	outer := p.beginChain()
	x := p.value()
	var previous *Binary
	for chained := false; ; {
		at := p.here()
		op, negated := p.comparisonOp()
		if op == NoOp {
			p.endChain(outer)
			return x
		}
		at = p.since(at)
		y, as := p.comparand(op)
		p.grow()
		if previous != nil && !chained {
			chained = true
			p.errors.Errorf(at, "comparisons do not chain").Hintf("write %s and %s %s %s",
				abbreviate(previous.Text()), abbreviate(previous.Y.Span().Text()), at.Text(), abbreviate(y.Span().Text()))
		}
		previous = &Binary{Range: p.since(x.Span()), Op: op, OpRange: at, Negated: negated, X: x, Y: y, As: as}
		x = previous
	}
}

// comparisonOp consumes a comparison operator, with any `not` before it. It returns NoOp if there
// is none.
func (p *parser) comparisonOp() (op Op, negated bool) {
	p.offerOps(Op.IsComparison)
	if p.at("=") {
		p.errors.Errorf(p.advance(), "= does not compare").Hintf("write == to test whether two values are equal").Replace("==")
		return OpEqual, false
	}
	if next := binaryOps[p.ahead.text]; p.at("not") && p.ahead.kind == word && next.IsComparison() {
		p.advance()
		p.advance()
		return next, true
	}
	op = p.binaryOp()
	if !op.IsComparison() {
		return NoOp, false
	}
	p.advance()
	return op, false
}

// comparand parses the right side of a comparison: a range after `in`, and `as name` after `matches`.
func (p *parser) comparand(op Op) (y Expr, as *Name) {
	if op == OpIn {
		y = p.collection()
	} else {
		y = p.value()
	}
	if op == OpMatches {
		p.offer("as")
	}
	if p.at("as") && p.ahead.kind == word && !p.ahead.startsLine {
		keyword := p.advance()
		if op != OpMatches {
			p.errors.Errorf(keyword, `"as" can only follow "matches" and its pattern`)
		}
		as = p.name("the name of a match")
	}
	return y, as
}

// value parses the production coalesce, and reports an error if a range such as 1..5 follows,
// unless the value starts a subscript.
func (p *parser) value() Expr {
	start := p.tok.start
	x := p.coalesce()
	if (p.at("..") || p.at("..<")) && (start != p.subscriptAt || start == 0) {
		p.fail(p.here(), `a range can only stand directly after "in"`, "write it with no brackets, as in: age in 13..19")
	}
	return x
}

// collection = coalesce [ ( ".." | "..<" ) coalesce ] .
func (p *parser) collection() Expr {
	low := p.coalesce()
	if !p.at("..<") && !p.at("..") {
		return low
	}
	return p.rangeFrom(low)
}

// rangeFrom parses the operator and the upper end of a range whose lower end is low.
func (p *parser) rangeFrom(low Expr) Expr {
	open := p.at("..<")
	at := p.advance()
	high := p.coalesce()
	return &Binary{Range: p.since(low.Span()), Op: OpRange, OpRange: at, Open: open, X: low, Y: high}
}

// coalesce = sum [ "??" coalesce ] .
func (p *parser) coalesce() Expr {
	x := p.sum()
	if !p.at("??") {
		return x
	}
	p.nest()
	at := p.advance()
	y := p.coalesce()
	p.unnest()
	if isArithmetic(x) || isArithmetic(y) {
		p.errors.Errorf(at, "arithmetic beside ?? needs parentheses").Hintf("write (a ?? b) + c or a ?? (b + c), whichever is meant")
	}
	return &Binary{Range: p.since(x.Span()), Op: OpCoalesce, OpRange: at, X: x, Y: y}
}

func isArithmetic(x Expr) bool {
	binary, ok := x.(*Binary)
	return ok && binary.Op >= OpAdd
}

// sum = product { ( "+" | "-" | "|" | "xor" ) product } .
func (p *parser) sum() Expr { return p.leftChain(Op.isAdditive, (*parser).product) }

// product = signed { ( "*" | "/" | "div" | "%" | "&" | "<<" | ">>" ) signed } .
func (p *parser) product() Expr { return p.leftChain(Op.isMultiplicative, (*parser).signed) }

// signed = ( "-" | "+" ) signed | postfix [ "**" signed ] .
func (p *parser) signed() Expr {
	if p.at("-") || p.at("+") {
		return p.prefix(binaryOps[p.tok.text], (*parser).signed)
	}
	x := p.postfix()
	if p.at("^") {
		p.errors.Errorf(p.here(), "^ is not an operator").Hintf("write ** for a power, or xor for the exclusive or of bits")
	} else if !p.at("**") {
		return x
	}
	p.nest()
	at := p.advance()
	y := p.signed()
	p.unnest()
	return &Binary{Range: p.since(x.Span()), Op: OpPower, OpRange: at, X: x, Y: y}
}

// postfix = operand { "." word | "[" subscript "]" | "(" arguments ")" } .
func (p *parser) postfix() Expr {
	outer := p.beginChain()
	for x := p.operand(); ; p.link() {
		switch {
		case p.at("."):
			if p.previous.kind == number {
				p.fail(p.here(), "a dot in a number needs digits on both sides", "write "+abbreviate(p.previous.text)+".0, or leave the dot out")
			}
			p.advance()
			name := p.wordAfterDot("the name of a field after the dot")
			x = &Selector{p.since(x.Span()), x, name}
		case p.atOnLine("["):
			p.mark(joinsPrevious)
			x = p.subscript(x, p.advance())
		case p.atOnLine("("):
			args := p.arguments()
			x = &Call{p.since(x.Span()), x, args}
		default:
			p.endChain(outer)
			return x
		}
		p.grow()
	}
}

func (p *parser) wordAfterDot(what string) *Name {
	if p.tok.kind == word {
		return p.word()
	} else if !p.assumesMissing() {
		p.expected(what)
	}
	return p.missingName()
}

// arguments = [ expr { "," expr } [ "," ] ] | comprehension .
func (p *parser) arguments() (args []Expr) {
	var loop *Comprehension
	p.mark(joinsPrevious)
	p.commaList(")", func() {
		arg := p.expr()
		p.offer("for")
		if p.at("for") {
			loop = p.comprehension(arg)
			arg = loop
		}
		args = append(args, arg)
	})
	if loop != nil && len(args) > 1 {
		p.errors.Errorf(loop.Range, `a value with "for" must be the only argument`).Hintf("to pass a list, put it in square brackets")
	}
	return args
}

// operand = name | literal | "(" expr ")" | list | record .
func (p *parser) operand() Expr {
	start := p.here()
	if p.atPlaceholder() {
		p.offer("true", "false", "nil", "not")
		p.wanted.Value = true
	}
	switch {
	case p.tok.kind == number:
		// A bare date such as 2026-11-30 would otherwise be read, silently, as two subtractions.
		if date := p.dateAhead(); date != "" {
			p.fail(p.source.Range(p.tok.start, p.tok.start+len(date)), "a date cannot be written bare", `write date("`+date+`"), or time("`+date+`T00:00:00Z")`)
		}
		return p.numberLit(p.advance())
	case p.tok.kind == quoted && !(p.tok.startsLine && p.ahead.text == ":" && p.labelFollows()):
		return p.stringLit("")
	case p.tok.kind == wholeText, p.tok.kind == textHead:
		return p.interpolation()
	case p.atName() && !p.outsideState():
		return p.word()
	case p.accept("true"), p.accept("false"):
		return &BoolLit{start, p.previous.text == "true"}
	case p.accept("nil"):
		return &NilLit{start}
	case p.accept("("):
		x := p.expr()
		if p.at(",") && p.likelyFix() == "" {
			p.unexpected(`")"`).Hintf("a list goes in square brackets, as in [1, 2]")
			panic(bailout{})
		}
		p.closeBracket(")", start, `")"`)
		return &Paren{p.since(start), x}
	case p.at("["):
		return p.list()
	case p.at("{"):
		return p.record()
	case (p.at("not") || p.at("!")) && !p.tok.startsLine:
		p.fail(start, quote(p.tok.text)+" needs parentheses here", "write ("+p.tok.text+" value)")
	case p.assumesMissing():
		return p.missingName()
	}
	p.missingValue()
	return nil
}

// labelFollows reports whether the current string is a rule's label, as in `"name": when`. The
// caller has seen the colon; this scans one token further.
func (p *parser) labelFollows() bool {
	probe := scanner{source: p.source, text: p.text, offset: p.offset}
	return probe.next().text == "when"
}

// missingValue reports that no value follows the last token, and bails out.
func (p *parser) missingValue() {
	if p.previous.kind == endOfFile {
		p.expected("a value")
	}
	problem := p.unexpected("a value after " + quote(abbreviate(p.previous.text)))
	if p.at(".") && p.previous.text == "," && p.ahead.kind == word { // as in sortBy(xs, .price)
		problem.Hint = functionHint(p.text[max(p.tok.start-lookAround, 0):p.tok.start])
	}
	if p.tok.startsLine && p.tok.kind != endOfFile {
		// Point at the incomplete line, not at the next one.
		problem.Range = p.rangeOf(p.previous)
	}
	panic(bailout{})
}

// list = "[" [ expr { "," expr } [ "," ] | comprehension ] "]" .
func (p *parser) list() Expr {
	var loop *Comprehension
	list := &List{Range: p.here()}
	p.commaList("]", func() {
		list.Elems = append(list.Elems, p.expr())
		p.offer("for")
		if p.at("for") {
			loop = p.comprehension(list.Elems[len(list.Elems)-1])
		}
	})
	list.Range = p.since(list.Range)
	if loop == nil {
		return list
	}
	if len(list.Elems) > 1 {
		p.errors.Errorf(loop.Range, `a value with "for" must be alone in its list`).Hintf("join lists with +, as in [0] + [x for x in xs]")
	}
	loop.Range, loop.Brackets = list.Range, Square
	return loop
}

// record = "{" ( { "..." expr "," } [ entry { "," entry } [ "," ] ] | [ expr ":" ] comprehension ) "}" .
// entry  = ( word | expr ) ":" expr .
func (p *parser) record() Expr {
	var loop *Comprehension
	record := &Record{Range: p.here()}
	p.commaList("}", func() {
		if p.at("...") {
			p.recordSource(record)
			return
		}
		var key Expr
		if p.tok.kind == word && p.ahead.text == ":" && !p.at("true") && !p.at("false") && !p.at("nil") {
			key = p.word() // a Go field may be called `in` or `when`
		} else {
			key = p.expr()
		}
		if p.offer("for"); p.at("for") {
			loop = p.mapComprehension(nil, key, record)
			return
		}
		p.expect(":", "and a value, as in {Field: value}")
		value := p.expr()
		if p.offer("for"); p.at("for") {
			loop = p.mapComprehension(key, value, record)
			return
		}
		record.Entries = append(record.Entries, &Entry{p.since(key.Span()), key, value})
	})
	record.Range = p.since(record.Range)
	if loop != nil {
		loop.Range = record.Range
		return loop
	}
	return record
}

// recordSource parses `...value`, and adds the value to the sources of record.
func (p *parser) recordSource(record *Record) {
	if record.Entries != nil {
		p.errors.Errorf(p.here(), "what is copied comes before the changes").Hintf("move it to the front, as in {...order, fee: 0}")
	}
	p.mark(joinsNext)
	p.advance()
	record.Sources = append(record.Sources, p.expr())
}
