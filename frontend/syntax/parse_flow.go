package syntax

import (
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
)

var statementKeywords = []string{"say", "let", "if", "match", "listen", "goto", "call", "return", "again", "end"}

var flowKeywords = []string{"state", "var", "anytime", "on"}

// flow  = "flow" name params "{" { var | state | anytime | onError } "}" .
// var   = "var" name [ type ] definition [ was ] .
// state = "state" name [ was ] block .
func (p *parser) flow() *Flow {
	flow := &Flow{Header: p.header("a flow"), Params: p.params()}
	p.items("to start the flow", func() bool { return slices.Contains(flowKeywords, p.tok.text) }, p.atDecl, func() {
		switch {
		case p.at("var"):
			v := &Var{Range: p.advance(), Name: p.name("the name of a variable")}
			if !p.at("=") {
				v.Type = p.typ(`"=" and the first value`)
			}
			v.Value = p.definition()
			v.Was = p.was()
			v.Range = p.since(v.Range)
			flow.Vars = append(flow.Vars, v)
		case p.at("state"):
			state := &State{Header: p.header("a state"), Was: p.was(), Body: p.block("to start the state")}
			state.Range = p.since(state.Range)
			flow.States = append(flow.States, state)
		case p.at("anytime"):
			anytime := p.anytime()
			if flow.Anytime != nil {
				p.writtenTwice("anytime", anytime.Keyword, flow.Anytime.Keyword)
			}
			flow.Anytime = anytime
		case p.at("on"):
			handler := p.onError()
			if flow.OnError != nil {
				p.writtenTwice("on error", handler.Range, flow.OnError.Range)
			}
			flow.OnError = handler
		default:
			p.expectedKeyword(`"state", "var", "anytime" or "on error"`, flowKeywords...)
		}
	})
	flow.Range = p.since(flow.Range)
	return flow
}

func (p *parser) writtenTwice(keyword string, at, first diag.Range) {
	p.errors.Errorf(at, "%q is written twice", keyword).Notef(first, "the first is here")
}

// was = "was" name { "," name } .
func (p *parser) was() (names []*Name) {
	for more := p.accept("was"); more; more = p.accept(",") {
		names = append(names, p.name("an earlier name"))
	}
	return names
}

// anytime = "anytime" "{" { case } "}" .
func (p *parser) anytime() *Anytime {
	anytime := &Anytime{Keyword: p.advance()}
	anytime.Cases, _, _ = p.cases(`"case"`, "case")
	anytime.Range = p.since(anytime.Keyword)
	return anytime
}

// onError = "on" "error" [ "as" name ] block .
func (p *parser) onError() *OnError {
	handler := &OnError{Range: p.advance()}
	p.expect("error", `after "on"`)
	if p.accept("as") {
		handler.Name = p.name("a name for the text of the error")
	}
	handler.Body = p.block(`after "on error"`)
	handler.Range = p.since(handler.Range)
	return handler
}

// outsideState reports whether the current token starts a top-level declaration or another `state`,
// which shows that the current state lacks a closing brace.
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

// statement = name definition | "say" expr | let | if | match | listen | jump | call .
// jump      = ( "goto" | "call" ) name | "return" | "again" | "end" .
func (p *parser) statement() Stmt {
	start := p.here()
	// Keywords are not reserved. In `say.x`, `end(x)` or `again[0]`, the word is a name that the
	// user declared.
	takesNoValue := slices.Contains([]string{"end", "listen", "return", "again"}, p.tok.text)
	isName := p.ahead.text == "." || (p.ahead.text == "(" || p.ahead.text == "[") && !p.ahead.startsLine && takesNoValue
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
	case p.at("call") && p.ahead.kind != symbol:
		p.advance()
		state := p.name("the name of a state")
		if p.atOnLine("(") {
			p.fail(p.here(), "a state takes no arguments", `pass values in vars; to call Go or a rule, leave out the word "call"`)
		}
		return &CallState{p.since(start), state}
	case p.accept("return"):
		return &Return{start}
	case p.accept("again"):
		return &Again{start}
	case p.accept("end"):
		return &End{start}
	case p.at("var") && p.aheadIsSubject():
		p.fail(start, `"var" cannot stand inside a state`, `move it above the states, or write "let" for a value that does not change`)
	}
	return p.callStatement()
}

func (p *parser) callStatement() Stmt {
	p.offer(statementKeywords...)
	if !p.atPlaceholder() && (!p.atName() || p.ahead.kind != symbol || p.ahead.text == "{" || p.ahead.text == "}") {
		p.expectedKeyword("a statement, such as say, goto or listen", statementKeywords...)
	}
	x := p.postfix()
	if call, ok := x.(*Call); ok {
		return &CallStmt{call.Range, call}
	} else if p.assumesMissing() {
		return &CallStmt{x.Span(), &Call{Range: x.Span(), Func: x}}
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
	p.offer("else")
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

// cases parses the body of a match or a listen, and returns its cases and its `otherwise` and
// `silence` blocks, which are nil if absent. keywords are the words that may start an item, and
// expected describes them for an error message.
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
			p.writtenTwice(keyword, p.here(), first)
		}
		seen[keyword] = p.advance()
		body := p.block("after " + quote(keyword))
		if keyword == "silence" {
			silence = body
		} else {
			otherwise = body
		}
	})
	return cases, otherwise, silence
}

// case = "case" test { "," test } [ "if" expr ] block .
// test = [ [ "not" ] comparison ] operand [ "as" name ] .
func (p *parser) oneCase() *Case {
	c := &Case{Range: p.advance()}
	for more := true; more; more = p.accept(",") {
		test := &CaseTest{Range: p.here()}
		// In `case contains { … }` and `case matches, 2` the word is a user's name.
		if !p.atName() || p.ahead.text != "{" && p.ahead.text != "," && p.ahead.text != "." && p.ahead.text != "if" {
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
	if p.accept("if") {
		c.Guard = p.expr()
	}
	c.Body = p.block("after the case")
	c.Range = p.since(c.Range)
	return c
}
