package syntax

import "github.com/rulegen/rulegen/frontend/diag"

// A RegexSet is `regexset Name { Members }`, or `regexset Name from From` followed by clauses.
type RegexSet struct {
	Header
	Members []*SetMember
	From    *StringLit // nil if the members are written out

	At, Named, Flags, Comments *StringLit // the text after each clause's keyword; nil if the clause is omitted
	Literal                    diag.Range // of the keyword `literal`; zero if it is omitted
}

// A SetMember is `["Label":] Pattern`.
type SetMember struct {
	diag.Range
	Label   *StringLit // nil if omitted
	Pattern Expr
}

func (*RegexSet) decl() {}

// regexset = "regexset" name ( "{" { member } "}" | "from" string { clause } ) .
// member   = [ string ":" ] expr [ "," ] .
func (p *parser) regexSet() *RegexSet {
	set := &RegexSet{Header: p.header("a regex set")}
	if p.accept("from") {
		set.From = p.input()
		for p.setClause(set) {
		}
	} else {
		startsMember := func() bool { return p.tok.kind == quoted || p.atName() }
		p.items(`or "from" after the name of a regex set`, startsMember, p.atDecl, func() {
			set.Members = append(set.Members, p.setMember())
		})
	}
	set.Range = p.since(set.Range)
	return set
}

// setClause parses one clause that the set does not have yet, and reports whether there was one.
//
// clause = ( "at" | "named" | "flags" | "comments" ) string | "literal" .
func (p *parser) setClause(set *RegexSet) bool {
	switch start := p.here(); {
	case set.At == nil && p.accept("at"):
		set.At = p.stringLit(`the keys that lead to the patterns, as in "rules.regex"`)
	case set.Named == nil && p.accept("named"):
		set.Named = p.stringLit("the key of each pattern's label, in quotes")
	case set.Flags == nil && p.accept("flags"):
		set.Flags = p.stringLit("the key of each pattern's flags, in quotes")
	case set.Comments == nil && p.accept("comments"):
		set.Comments = p.stringLit(`what a comment starts with, as in "#"`)
	case set.Literal.Source == nil && p.accept("literal"):
		set.Literal = start
	default:
		return false
	}
	return true
}

func (p *parser) setMember() *SetMember {
	member := &SetMember{Range: p.here()}
	if p.tok.kind == word && p.ahead.text == ":" {
		p.fail(p.here(), "a label is text", "put it in quotes: "+quote(p.tok.text))
	}
	if p.tok.kind == quoted && p.ahead.text == ":" {
		member.Label = p.stringLit("a label")
		p.advance()
		p.mark(followsLabel)
	}
	member.Pattern = p.expr()
	member.Range = p.since(member.Range)
	p.accept(",")
	return member
}

// input consumes the quoted path of a table or pattern file, and adds it to the files that the
// loader must read.
func (p *parser) input() *StringLit {
	path := p.stringLit("the name of a file, in quotes")
	p.inputs = append(p.inputs, path)
	return path
}
