package syntax

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
)

// A bailout is the panic that abandons a statement or a declaration, once its error is reported.
type bailout struct{}

// try runs parse, and returns false if parse bailed out after a syntax error.
func (p *parser) try(parse func()) (ok bool) {
	depth, chain := p.depth, p.chain
	defer func() {
		if ok {
			return
		}
		if problem := recover(); problem != (bailout{}) {
			panic(problem)
		}
		p.depth, p.chain = depth, chain
	}()
	parse()
	return true
}

// giveUp abandons the rest of the file.
func (p *parser) giveUp() {
	p.offset, p.cutShort = len(p.text), true
	p.tok = p.next()
	p.ahead = p.tok
	panic(bailout{})
}

// expected reports that the current token is not what the grammar wants, and bails out.
func (p *parser) expected(what string) {
	p.unexpected(what)
	panic(bailout{})
}

// unexpected records the error "expected what, found …" for the current token, and returns it so
// that the caller can add a hint. If an earlier error already explains the token, it records
// nothing and returns a dummy.
func (p *parser) unexpected(what string) *diag.Diagnostic {
	at, found := p.here(), quote(abbreviate(p.tok.text))
	switch p.tok.kind {
	case quoted:
		found = "the text " + abbreviate(p.tok.text)
	case endOfFile:
		at, found = p.source.Range(p.previous.end, p.previous.end), "the end of the file"
	}
	if p.tok.kind == invalid || p.tok.kind == endOfFile && p.cutShort || p.reportedAt(at) {
		return &diag.Diagnostic{}
	}
	p.cutShort = p.cutShort || p.tok.kind == endOfFile
	problem := p.errors.Errorf(at, "expected %s, found %s", what, found)
	problem.Hint = p.likelyFix()
	if lower := strings.ToLower(p.tok.text); lower != p.tok.text && reserved[lower] {
		problem.Replace(lower)
	} else if problem.Hint == "" && p.tok.kind == word && !reserved[p.tok.text] && !p.tok.startsLine {
		problem.Suggest(p.tok.text, []string{"and", "contains", "startsWith", "endsWith", "matches"})
	}
	return problem
}

// reportedAt reports whether one of the last few errors starts where at does. It checks several,
// because the scanner runs one token ahead and may have added errors since.
func (p *parser) reportedAt(at diag.Range) bool {
	latest := p.errors[max(len(p.errors)-3, 0):]
	return slices.ContainsFunc(latest, func(d *diag.Diagnostic) bool { return d.Range.Start == at.Start })
}

// foreignWords maps operators from English, SQL and other languages to a hint on how rules write
// them.
var foreignWords = map[string]string{
	"is": "write == to compare, or != for \"is not\"", "equals": "write == to compare", "mod": "write % for the remainder",
	"between": "write x in 1..5, or x >= 1 and x <= 5", "like": "write contains, startsWith, endsWith or matches",
	"starts": "write startsWith", "ends": "write endsWith", "includes": "write contains",
	"elif": "write else if", "elseif": "write else if", "default": "write otherwise",
	"with": "for a copy with changes, write {...order, fee: 0}; for a running value, [total + x for x in xs with total = 0]",
}

// likelyFix guesses, from an unexpected token and the one before it, what the writer meant.
func (p *parser) likelyFix() string {
	text, touching := p.tok.text, p.previous.end == p.tok.start
	switch {
	case text == ";":
		return "leave it out: nothing is needed between statements"
	case text == "," && p.previous.kind == number && touching && p.ahead.kind == number && p.ahead.start == p.tok.end:
		return "write a number with a dot and no commas, as in 1_000.5"
	case p.previous.text == "%":
		return "% gives a remainder; for a percentage write a fraction, as in 0.15"
	case text == "." && p.ahead.kind == number:
		return "a dot in a number needs digits on both sides, as in 0.5"
	case text == "." && (p.previous.text == "," || p.previous.text == "{"), p.previous.text == "lambda":
		return loopHint
	case text == "{" && strings.Contains(p.text[max(p.tok.start-24, 0):p.tok.start], "function"):
		return loopHint
	case text == "." && p.previous.text == "?":
		return "write a plain dot, and after the path ?? and the value to use where it is missing"
	case (p.previous.text == "and" || p.previous.text == "or") && binaryOps[text].IsComparison() && p.tok.kind != quoted:
		return "each comparison needs its own left side, as in x > 1 and x < 5"
	case text == "..." && p.previous.kind == number:
		return "a range has two dots, as in 1..5"
	case text == "if" && !p.tok.startsLine:
		return "to choose between two values, write condition ? a : b"
	case p.tok.kind != word || reserved[text]:
		return ""
	case foreignWords[strings.ToLower(text)] != "":
		return foreignWords[strings.ToLower(text)]
	case reserved[strings.ToLower(text)]:
		return "write " + strings.ToLower(text) + ", in lower case"
	case p.tok.startsLine:
		return ""
	case p.previous.kind == number && isUnitWord(text):
		return "write a duration with no space, as in 10s, 5m, 2h or 7d"
	}
	return ""
}

func isUnitWord(text string) bool {
	return durationUnits[text] != 0 || slices.Contains([]string{"second", "sec", "minute", "min", "hour", "day", "week"}, strings.TrimSuffix(text, "s"))
}

// items parses `{ item … }`, calling item for each. After an error in an item, it skips to the next
// token for which startsItem is true, or to the closing brace. If outside is true of a token, that
// token cannot be in the block, so items reports a missing brace and returns.
func (p *parser) items(where string, startsItem, outside func() bool, item func()) diag.Range {
	if !p.at("{") && p.assumesMissing() {
		return p.missingName().Range
	}
	p.nest()
	p.mark(opensBlock)
	open := p.expect("{", where)
	level := len(p.open)
	for !p.at("}") {
		if p.tok.kind == endOfFile || outside() {
			p.unexpected(`"}"`).Notef(open, "this { is still open")
			p.open = p.open[:level-1]
			p.unnest()
			return p.since(open)
		}
		start := p.tok.start
		p.mark(startsStatement)
		if !p.try(item) || p.tok.start == start {
			p.skipItem(start, level, startsItem, outside)
		}
	}
	p.mark(closesBlock)
	p.unnest()
	return open.To(p.advance())
}

// skipItem skips the rest of an item that has a syntax error. The item began at the offset start,
// where level brackets were open.
func (p *parser) skipItem(start, level int, startsItem, outside func() bool) {
	braces := strings.Count(string(p.open[level:]), "{")
	for p.tok.kind != endOfFile && (p.tok.start == start || !outside()) {
		if braces == 0 && p.at("}") || p.tok.start != start && p.tok.startsLine && (braces == 0 || p.at("when")) && startsItem() {
			break
		}
		if p.at("{") {
			braces++
		} else if p.at("}") {
			braces--
		}
		p.advance()
	}
	p.cutShort = p.cutShort || p.tok.kind == endOfFile
	p.open = p.open[:level]
}
