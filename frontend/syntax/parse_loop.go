package syntax

import "github.com/rulegen/rulegen/frontend/diag"

// comprehension parses the clauses after value, from the first `for` on. The last three may stand
// in any order. Their words are keywords only here.
//
//	comprehension = expr loop { loop } [ "order" "by" sortKey { "," sortKey } ]
//	                [ "with" name "=" expr ] [ "group" "by" expr ] .
func (p *parser) comprehension(value Expr) *Comprehension {
	e := &Comprehension{Value: value}
	depth := p.depth
	for p.accept("for") {
		p.nest() // each loop is inside the one before it
		e.Loops = append(e.Loops, p.loop())
	}
	for {
		if e.Order == nil && p.acceptBy("order") {
			e.Order = p.sortKeys()
		} else if e.Previous == nil && p.accept("with") {
			e.Previous = p.name("the name of the element before")
			p.expect("=", "and its first value, as in: with total = 0")
			e.Start = p.expr()
		} else if e.Group == nil && p.acceptBy("group") {
			e.Group = p.expr()
		} else {
			break
		}
	}
	if hint, ok := clauseHabits[p.tok.text]; ok {
		p.fail(p.here(), quote(p.tok.text)+" cannot stand here", hint)
	}
	p.depth = depth
	e.Range = p.since(value.Span())
	return e
}

// loop = "for" name "in" collection [ "if" expr ] . The caller has consumed the `for`.
func (p *parser) loop() *Loop {
	loop := &Loop{Var: p.name("the name of an element")}
	if p.at(",") {
		p.fail(p.here(), `"for" names one element`, "go through a map with for k in keys(m), and read m[k]; through positions with for i in 0..<len(xs)")
	}
	p.expect("in", "and a list")
	loop.Over = p.collection()
	if p.accept("if") {
		loop.Filter = p.expr()
	}
	return loop
}

// acceptBy consumes keyword and the `by` that must follow it, and reports whether keyword was there.
func (p *parser) acceptBy(keyword string) bool {
	if !p.accept(keyword) {
		return false
	}
	p.expect("by", "and a key")
	return true
}

// sortKeys parses the list after `order by`.
//
//	sortKey = expr [ "asc" | "desc" ] .
func (p *parser) sortKeys() (keys []*SortKey) {
	for {
		key := &SortKey{Value: p.expr()}
		key.Descending = !p.accept("asc") && p.accept("desc")
		keys = append(keys, key)
		// A comma before a closing bracket belongs to the brackets.
		if closer := p.ahead.text; closer == "]" || closer == "}" || closer == ")" || !p.accept(",") {
			return keys
		}
	}
}

// mapComprehension parses the rest of `{key: value for …}` or, if key is nil, of `{value for …}`,
// up to the closing brace. earlier holds what stands before it in the same braces.
func (p *parser) mapComprehension(key, value Expr, earlier *Record) *Comprehension {
	e := p.comprehension(value)
	e.Brackets, e.Key = Braces, key
	if e.Group != nil && p.at(",") && p.ahead.text != "}" {
		p.fail(p.here(), "`group by` takes one key", `join several in one text, as in: group by f"{x.kind}/{x.size}"`)
	}
	if len(earlier.Entries)+len(earlier.Sources) > 0 || p.at(",") && p.ahead.text != "}" {
		p.fail(e.Range, `an entry with "for" must be alone in its map`, "go through one list that has all the keys")
	}
	return e
}

const sliceHint = "write xs[a..<b], which leaves b out, or xs[a..b]; the rest from a is xs[a..<len(xs)]"

// subscript parses what stands in the brackets after x, and the closing bracket. open is the opening one.
//
//	subscript = expr [ ( ".." | "..<" ) coalesce ] .
func (p *parser) subscript(x Expr, open diag.Range) Expr {
	if p.at(":") || p.at("..") || p.at("..<") {
		p.fail(p.here(), "a part of a list or text needs both its ends", sliceHint)
	}
	outer := p.subscriptAt
	p.subscriptAt = p.tok.start
	index := p.expr()
	p.subscriptAt = outer
	if p.at(":") {
		p.fail(p.here(), "a part of a list or text is written with a range", sliceHint)
	}
	if p.at("..") || p.at("..<") {
		if p.ahead.text == "]" {
			p.fail(p.here(), "a part of a list or text needs both its ends", sliceHint)
		}
		index = p.rangeFrom(index)
	}
	p.closeBracket("]", open, `"]"`)
	return &Index{p.since(x.Span()), x, index}
}
