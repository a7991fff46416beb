package syntax

import (
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

var declKeywords = []string{"import", "const", "type", "regex", "regexset", "rule", "ruleset", "traced", "flow", "service", "test"}

var testKeywords = []string{"let", "expect", "start", "hear", "wait"}

var modeKeywords = []string{ir.ModeFirst.String(), ir.ModeAll.String(), ir.ModeSum.String(), ir.ModeUnique.String(), ir.ModeAny.String()}

// file = { import | const | type | regex | regexset | rule | ruleset | traced | flow | service | test } .
func (p *parser) file() *File {
	file := &File{Source: p.source, Constraint: p.constraint}
	for p.tok.kind != endOfFile {
		start := p.tok.start
		p.mark(startsStatement)
		if p.try(func() { p.decl(file) }) {
			continue
		}
		for p.tok.kind != endOfFile && (p.tok.start == start || !p.atDecl()) {
			p.advance()
		}
		p.open = nil
	}
	file.Inputs = p.inputs
	return file
}

// atDecl reports whether a declaration certainly starts at the current token. A keyword such as
// `rule` is not enough, because it could be a user's name.
func (p *parser) atDecl() bool {
	if p.at("traced") && p.ahead.text != "rule" && p.ahead.text != "ruleset" {
		return false
	}
	return p.tok.startsLine && slices.Contains(declKeywords, p.tok.text) && p.aheadIsSubject()
}

// aheadIsSubject reports whether the next token is a name or a string on the same line. Two
// operands never follow each other, so the current word is then a keyword and not a value.
func (p *parser) aheadIsSubject() bool {
	next := p.ahead
	return !next.startsLine && (next.kind == quoted || next.kind == word && !reserved[next.text] && binaryOps[next.text] == NoOp && next.text != "as")
}

func (p *parser) decl(file *File) {
	var decl Decl
	switch p.tok.text {
	case "import":
		p.imports(file)
		return
	case "const":
		decl = p.constant()
	case "regex":
		r := &Regex{Header: p.header("a regex")}
		r.Pattern = p.definition()
		r.Range, decl = p.since(r.Range), r
	case "type":
		decl = p.typeDecl()
	case "regexset":
		decl = p.regexSet()
	case "rule":
		decl = p.rule()
	case "ruleset":
		decl = p.ruleSet()
	case "traced":
		decl = p.traced()
	case "service":
		decl = p.service()
	case "flow":
		decl = p.flow()
	case "test":
		decl = p.test()
	default:
		p.offer(declKeywords...)
		problem := p.unexpected("a declaration (rule, ruleset, regex, regexset, const, type, flow, service, test or import)")
		switch {
		case problem.Hint != "":
		case p.at("package"):
			problem.Hintf("leave this line out: a .rules file belongs to the Go package of its folder")
		case p.at("when"):
			problem.Hintf("\"when\" belongs between the braces of a ruleset")
		case p.tok.kind == word:
			problem.Suggest(p.tok.text, declKeywords)
		}
		panic(bailout{})
	}
	file.Decls = append(file.Decls, decl)
}

// import = "import" ( spec | "(" { spec } ")" ) .
// spec   = [ name | "." ] string .
func (p *parser) imports(file *File) {
	spec := func() {
		imp := &Import{Range: p.here()}
		if p.at(".") {
			p.mark(standsApart)
			imp.Name = &Name{p.advance(), "."}
		} else if p.atName() && p.ahead.kind == quoted {
			imp.Name = p.word()
		}
		imp.Path = p.stringLit("the path of a package, in quotes")
		imp.Range = p.since(imp.Range)
		file.Imports = append(file.Imports, imp)
	}
	p.advance()
	if !p.at("(") {
		spec()
		return
	}
	p.mark(opensBlock)
	p.advance()
	for !p.at(")") {
		p.mark(startsStatement)
		spec()
	}
	p.mark(closesBlock)
	p.advance()
}

// header parses a declaration's keyword and name. what describes the declaration for messages, as
// in "a flow".
func (p *parser) header(what string) Header {
	doc := p.tok.doc
	keyword := p.advance()
	return Header{Range: keyword, Keyword: keyword.Text(), Doc: doc, Name: p.name("the name of " + what)}
}

// const = "const" name ( [ type ] definition | type "from" string [ "sheet" string ] ) .
func (p *parser) constant() *Const {
	c := &Const{Header: p.header("a constant")}
	if p.at("from") && p.ahead.kind == quoted {
		p.fail(p.here(), "a const from a sheet needs its type", "write it before from, as in: const "+abbreviate(c.Name.Value)+" []string from …")
	}
	if !p.tok.startsLine && (p.atName() || p.at("[") || p.at("*")) {
		c.Type = p.typ("the type of the constant")
	}
	if c.Type != nil && p.accept("from") {
		c.From, c.Sheet = p.input(), p.sheetName()
	} else {
		c.Value = p.definition()
	}
	c.Range = p.since(c.Range)
	return c
}

// sheetName parses `sheet "name"` if that comes next, and otherwise returns nil.
func (p *parser) sheetName() *StringLit {
	if !p.accept("sheet") {
		return nil
	}
	return p.stringLit("the name of a sheet, in quotes")
}

// definition = "=" expr .
func (p *parser) definition() Expr {
	p.expect("=", "and a value")
	return p.expr()
}

// rule = "rule" name params type ( definition | "{" { let } expr "}" ) .
func (p *parser) rule() *Rule {
	rule := &Rule{Header: p.header("a rule"), Params: p.params()}
	rule.Result = p.typ("the type of the result, such as bool")
	if p.at("{") {
		p.ruleBody(rule)
	} else {
		rule.Value = p.definition()
	}
	rule.Range = p.since(rule.Range)
	return rule
}

func (p *parser) ruleBody(rule *Rule) {
	before := len(p.errors)
	p.items("", func() bool { return p.at("let") }, p.atDecl, func() {
		p.offer("let")
		switch {
		case p.at("when"), p.at("if"):
			p.fail(p.here(), "a rule has one value", "choose with condition ? a : b, or write a ruleset")
		case p.at("return") && p.aheadStartsOperand() && !p.ahead.startsLine:
			p.fail(p.here(), "a rule ends in its value alone", "leave out return")
		case rule.Value != nil:
			p.fail(p.here(), "nothing can follow the value of a rule", "name each earlier step with let")
		case p.at("let"):
			rule.Lets = append(rule.Lets, p.let())
		default:
			rule.Value = p.expr()
		}
	})
	if rule.Value == nil && p.assumesMissing() {
		rule.Value = p.missingName()
	} else if rule.Value == nil && len(p.errors) == before {
		p.fail(p.rangeOf(p.previous), "a rule ends in its value", "write it after the last let; if it starts with a minus, put it in parentheses")
	} else if rule.Value == nil {
		panic(bailout{})
	}
}

// ruleset = "ruleset" name params ( "first" | "all" | "sum" | "unique" | "any" ) type "{" { let | when | table } [ "otherwise" expr ] "}" .
func (p *parser) ruleSet() *RuleSet {
	set := &RuleSet{Header: p.header("a rule set"), Params: p.params()}
	if mode := slices.Index(modeKeywords, p.tok.text); mode >= 0 {
		set.Mode = ir.Mode(mode)
		p.advance()
	} else if !p.assumesMissing(modeKeywords...) {
		p.unexpected(`"first", "all", "sum", "unique" or "any"`).
			Hintf("first gives the first rule that holds, all gives every one, sum their total, unique the only one, and any the result on which all that hold agree").Suggest(p.tok.text, modeKeywords)
		panic(bailout{})
	}
	set.Result = p.typ("the type of the result")

	startsItem := func() bool {
		return p.at("let") || p.at("when") || p.at("otherwise") || p.at("table") && p.ahead.kind == quoted || p.tok.kind == quoted && p.ahead.text == ":"
	}
	misplaced := false
	p.items("to start the rules", startsItem, p.atDecl, func() {
		if set.Otherwise != nil && startsItem() && !misplaced {
			misplaced = true
			p.errors.Errorf(p.here(), `nothing can follow "otherwise"`).
				Hintf(`a rule set has one "otherwise", as its last line`).Notef(set.Otherwise.Range, `"otherwise" is here`)
		}
		switch {
		case p.at("let"):
			set.Body = append(set.Body, p.let())
		case p.at("when"), p.tok.kind == quoted:
			set.Body = append(set.Body, p.when())
		case p.at("table"):
			set.Body = append(set.Body, p.table())
		case p.at("otherwise"):
			start := p.advance()
			value := p.expr()
			set.Otherwise = &Otherwise{p.since(start), value}
		default:
			p.expectedKeyword(`"when", "let", "table" or "otherwise"`, "when", "let", "table", "otherwise")
		}
	})
	set.Range = p.since(set.Range)
	return set
}

// expectedKeyword is like expected, and suggests the keyword that the current token is close to.
func (p *parser) expectedKeyword(what string, keywords ...string) {
	p.offer(keywords...)
	problem := p.unexpected(what)
	switch {
	case p.at("if") && p.tok.startsLine && slices.Contains(keywords, "when"):
		problem.Hintf("write: when condition then value")
	case p.at("else") && slices.Contains(keywords, "otherwise"):
		problem.Hintf("write otherwise").Replace("otherwise")
	case p.tok.kind == word && p.ahead.text == ":" && slices.Contains(keywords, "when"):
		problem.Hintf("put a label in quotes: %q", p.tok.text).Replace(quote(p.tok.text))
	case problem.Hint == "" && p.tok.kind == word:
		problem.Suggest(p.tok.text, keywords)
	}
	panic(bailout{})
}

// let = "let" name definition .
func (p *parser) let() *Let {
	start := p.advance()
	name := p.name("the name of a value")
	value := p.definition()
	return &Let{p.since(start), name, value}
}

// when = [ string ":" ] "when" expr "then" expr .
func (p *parser) when() *When {
	when := &When{Range: p.here()}
	if p.tok.kind == quoted {
		when.Label = p.stringLit("a label")
		p.expect(":", "after the label")
		p.mark(followsLabel)
	}
	p.expect("when", "after the label")
	when.Cond = p.expr()
	p.expect("then", "after the condition")
	when.Value = p.expr()
	when.Range = p.since(when.Range)
	return when
}

// table = "table" string [ "sheet" string ] .
func (p *parser) table() *Table {
	table := &Table{Range: p.advance(), File: p.input(), Sheet: p.sheetName()}
	table.Range = p.since(table.Range)
	return table
}

// test = "test" string "{" { let | "expect" [ "fails" ] expr | "start" call | "hear" expr | "wait" expr } "}" .
func (p *parser) test() *Test {
	test := &Test{Doc: p.tok.doc, Body: &Block{}}
	start := p.advance()
	test.Name = p.stringLit("the name of the test, in quotes")
	startsItem := func() bool { return slices.Contains(testKeywords, p.tok.text) }
	test.Body.Range = p.items("to start the test", startsItem, p.atDecl, func() {
		if !startsItem() {
			p.expectedKeyword(`"expect", "let", "start", "hear" or "wait"`, testKeywords...)
		}
		test.Body.Stmts = append(test.Body.Stmts, p.testStep())
	})
	test.Range = p.since(start)
	return test
}

func (p *parser) testStep() Stmt {
	if p.at("let") {
		return p.let()
	}
	keyword := p.tok.text
	start := p.advance()
	if keyword == "expect" {
		p.offer("fails")
	}
	fails := keyword == "expect" && p.at("fails") && p.aheadStartsOperand()
	if fails {
		p.advance()
	}
	value := p.expr()
	switch keyword {
	case "expect":
		return &Expect{p.since(start), fails, value}
	case "hear":
		return &Hear{p.since(start), value}
	case "wait":
		return &Wait{p.since(start), value}
	}
	call, ok := value.(*Call)
	if !ok && p.assumesMissing() {
		call = &Call{Range: value.Span(), Func: value}
	} else if !ok {
		p.fail(value.Span(), `"start" needs a flow and its arguments`, "write: start Support(arguments)")
	}
	return &Start{p.since(start), call}
}

// aheadStartsOperand reports whether the token after the current word starts a new expression. It
// tells the keyword in `expect fails (a) / b` from a user's name in `expect fails(a)` or `expect
// fails > 0`.
func (p *parser) aheadStartsOperand() bool {
	switch next := p.ahead; next.text {
	case "(", "[":
		return next.start > p.tok.end
	case "-", "+":
		return next.start > p.tok.end && next.end < len(p.text) && !isSpace(rune(p.text[next.end]))
	case "!", "{":
		return true
	default:
		return next.kind != symbol && binaryOps[next.text] == NoOp
	}
}

// fail reports an error with its hint and bails out.
func (p *parser) fail(at diag.Range, message, hint string) {
	p.errors.Errorf(at, "%s", message).Hint = hint
	panic(bailout{})
}
