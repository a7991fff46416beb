package syntax

import (
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
)

var statementKeywords = []string{"say", "let", "if", "match", "listen", "goto", "end"}

// flow  = "flow" name params "{" { var | state } "}" .
// var   = "var" name [ type ] definition .
// state = "state" name block .
func (p *parser) flow() *Flow {
	flow := &Flow{Header: p.header("a flow"), Params: p.params()}
	p.items("to start the flow", func() bool { return p.at("var") || p.at("state") }, p.atDecl, func() {
		switch {
		case p.at("var"):
			v := &Var{Range: p.advance(), Name: p.name("the name of a variable")}
			if !p.at("=") {
				v.Type = p.typ(`"=" and the first value`)
			}
			v.Value = p.definition()
			v.Range = p.since(v.Range)
			flow.Vars = append(flow.Vars, v)
		case p.at("state"):
			state := &State{Header: p.header("a state"), Body: p.block("to start the state")}
			state.Range = p.since(state.Range)
			flow.States = append(flow.States, state)
		default:
			p.expectedKeyword(`"state" or "var"`, "state", "var")
		}
	})
	flow.Range = p.since(flow.Range)
	return flow
}

// outsideState reports whether what starts here cannot be inside a state.
func (p *parser) outsideState() bool {
	return p.atDecl() || p.tok.startsLine && p.at("state") && p.aheadIsSubject()
}

// block = "{" { statement } "}" .
func (p *parser) block(where string) *Block {
	block := &Block{}
	startsItem := func() bool {
		return slices.Contains(statementKeywords, p.tok.text) || p.atName() && p.ahead.text == "="
	}
	block.Range = p.items(where, startsItem, p.outsideState, func() { block.Stmts = append(block.Stmts, p.statement()) })
	return block
}

// statement = name definition | "say" expr | let | if | match | listen | "goto" name | "end" | call .
func (p *parser) statement() Stmt {
	start := p.here()
	// A keyword that a dot follows, or an `end` that is called, is a user's name.
	isName := p.ahead.text == "." || p.ahead.text == "(" && !p.ahead.startsLine && (p.at("end") || p.at("listen"))
	switch {
	case p.atName() && p.ahead.text == "=":
		name := p.word()
		value := p.definition()
		return &Assign{p.since(start), name, value}
	case isName:
	case p.at("let"):
		return p.let()
	case p.at("if"):
		return p.ifStatement()
	case p.at("match"):
		return p.match()
	case p.at("listen"):
		return p.listen()
	case p.accept("say"):
		value := p.expr()
		return &Say{p.since(start), value}
	case p.accept("goto"):
		state := p.name("the name of a state")
		return &Goto{p.since(start), state}
	case p.accept("end"):
		return &End{start}
	case p.at("var") && p.aheadIsSubject():
		p.fail(start, `"var" cannot stand inside a state`, `move it above the states, or write "let" for a value that does not change`)
	}
	return p.callStatement()
}

func (p *parser) callStatement() Stmt {
	if !p.atName() || p.ahead.kind != symbol || p.ahead.text == "{" || p.ahead.text == "}" {
		p.expectedKeyword("a statement, such as say, goto or listen", statementKeywords...)
	}
	x := p.postfix()
	if call, ok := x.(*Call); ok {
		return &CallStmt{call.Range, call}
	}
	switch next := p.ahead; {
	case p.at("="):
		p.fail(x.Span(), "only a variable of the flow can be given a new value", "")
	case (p.at("+") || p.at("-") || p.at("*")) && (next.text == "=" || next.text == p.tok.text):
		name := abbreviate(x.Span().Text())
		p.fail(p.here().To(p.rangeOf(next)), p.tok.text+next.text+" is not an operator", "write it out, as in "+name+" = "+name+" "+p.tok.text+" 1")
	case p.at("=="):
		p.fail(p.here(), "== compares, and this comparison is not used", "write = to give a variable a new value")
	}
	p.fail(x.Span(), "this value is not used", `to speak it, put "say" before it`)
	return nil
}

// if = "if" expr block [ "else" ( if | block ) ] .
func (p *parser) ifStatement() *If {
	stmt := &If{Range: p.advance(), Cond: p.expr(), Then: p.block("after the condition")}
	if p.at("else") {
		p.mark(followsBlock)
		p.advance()
		if p.at("if") {
			p.nest()
			next := p.ifStatement()
			p.unnest()
			stmt.Else = &Block{next.Range, []Stmt{next}}
		} else {
			stmt.Else = p.block(`after "else"`)
		}
	}
	stmt.Range = p.since(stmt.Range)
	return stmt
}

// match = "match" expr "{" { case } [ "otherwise" block ] "}" .
func (p *parser) match() *Match {
	match := &Match{Range: p.advance(), Value: p.expr()}
	match.Cases, match.Otherwise, _ = p.cases(`"case" or "otherwise"`, "case", "otherwise")
	match.Range = p.since(match.Range)
	return match
}

// listen = "listen" [ "within" expr [ "after" expr ] ] "{" { case } [ "otherwise" block ] [ "silence" block ] "}" .
func (p *parser) listen() *Listen {
	listen := &Listen{Keyword: p.advance()}
	if p.at("after") {
		p.fail(p.here(), `"after" needs "within" before it`, "write: listen within 10s after 2s")
	}
	if p.accept("within") {
		listen.Within = p.expr()
		if p.accept("after") {
			listen.After = p.expr()
		}
	}
	listen.Cases, listen.Otherwise, listen.Silence = p.cases(`"case", "otherwise" or "silence"`, "case", "otherwise", "silence")
	listen.Range = p.since(listen.Keyword)
	return listen
}

// cases parses the braces of a match or a listen, in which the given keywords start an item.
func (p *parser) cases(expected string, keywords ...string) (cases []*Case, otherwise, silence *Block) {
	startsItem := func() bool { return slices.Contains(keywords, p.tok.text) }
	seen := map[string]diag.Range{}
	p.items("to start the cases", startsItem, p.outsideState, func() {
		if !startsItem() {
			p.expectedKeyword(expected, keywords...)
		}
		keyword := p.tok.text
		if keyword == "case" {
			if otherwise != nil {
				p.errors.Errorf(p.here(), `a case cannot follow "otherwise"`).Hintf(`move "otherwise" below the last case`)
			}
			cases = append(cases, p.oneCase())
			return
		}
		if first, twice := seen[keyword]; twice {
			p.errors.Errorf(p.here(), "%q is written twice", keyword).Notef(first, "the first is here")
		}
		seen[keyword] = p.advance()
		if body := p.block("after " + quote(keyword)); keyword == "silence" {
			silence = body
		} else {
			otherwise = body
		}
	})
	return cases, otherwise, silence
}

// case = "case" test { "," test } block .
// test = [ [ "not" ] comparison ] operand [ "as" name ] .
func (p *parser) oneCase() *Case {
	c := &Case{Range: p.advance()}
	for more := true; more; more = p.accept(",") {
		test := &CaseTest{Range: p.here()}
		// In `case contains { … }` and `case matches, 2` the word is a user's name.
		if !p.atName() || p.ahead.text != "{" && p.ahead.text != "," && p.ahead.text != "." {
			test.Op, test.Negated = p.comparisonOp()
		}
		test.Value, test.As = p.comparand(test.Op)
		test.Range = p.since(test.Range)
		c.Tests = append(c.Tests, test)
	}
	if op := binaryOps[p.tok.text]; op == OpOr || op == OpAnd || op.IsComparison() {
		p.fail(p.here(), quote(p.tok.text)+" cannot stand here in a case",
			`a case lists tests without their left side, and holds if any does: case contains "a", contains "b"`)
	}
	c.Body = p.block("after the case")
	c.Range = p.since(c.Range)
	return c
}
