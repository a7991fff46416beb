package syntax

import "strings"

// A TypeDecl is `type Name { Fields }` or `type Name in [Values]`. It has one or the other.
type TypeDecl struct {
	Header
	Fields []*RecordField
	Values []*StringLit
	Open   bool // the fields end in `...`, so JSON may have other keys too
}

// A RecordField is `Names Type`, with at least one name.
type RecordField struct {
	Field
	Doc string
}

func (*TypeDecl) decl() {}

// typeDecl = "type" name ( "{" { field } [ "..." ] "}" | "in" "[" string { "," string } [ "," ] "]" ) .
func (p *parser) typeDecl() *TypeDecl {
	decl := &TypeDecl{Header: p.header("a type")}
	switch {
	case p.accept("in"):
		if !p.at("[") {
			p.expected(`"[" and the values of the type`)
		}
		p.commaList("]", func() { decl.Values = append(decl.Values, p.stringLit("a value of the type, in quotes")) })
	case p.at("{"):
		p.items("", func() bool { return p.tok.kind == word }, p.atDeclAfterFields, func() {
			if decl.Open {
				p.fail(p.here(), "`...` must come last in a type", "move it below the last field")
			}
			if decl.Open = p.accept("..."); !decl.Open {
				decl.Fields = append(decl.Fields, p.recordField())
			}
		})
	default:
		name := decl.Name.Value
		p.unexpected(`"{" or "in"`).Hintf(`write type %s { amount decimal } for a record, or type %s in ["a", "b"] for one of some texts`, name, name)
		panic(bailout{})
	}
	decl.Range = p.since(decl.Range)
	return decl
}

// atDeclAfterFields reports whether a new declaration starts here, in a record that lacks its
// closing brace. A field whose name is a keyword, such as `type string`, does not count.
func (p *parser) atDeclAfterFields() bool {
	if !p.atDecl() {
		return false
	}
	line, _, _ := strings.Cut(p.text[p.tok.start:], "\n")
	code, _, _ := strings.Cut(line, "/")
	return strings.ContainsAny(code, `(="`) || strings.HasSuffix(strings.TrimSpace(code), "{")
}

// field = word { "," word } type [ "," | ";" ] .
func (p *parser) recordField() *RecordField {
	field := &RecordField{Field{Range: p.here()}, p.tok.doc}
	for len(field.Names) == 0 || p.accept(",") {
		if p.tok.kind != word {
			p.expected("the name of a field")
		}
		field.Names = append(field.Names, p.word())
	}
	if p.at(":") || p.tok.startsLine {
		p.fail(p.since(field.Range), "a field is its name and then its type", "write: "+field.Names[0].Value+" string")
	}
	p.mark(followsLabel)
	field.Type = p.typ("the type of the field")
	if p.at("?") {
		span := field.Type.Span()
		p.fail(p.here(), "a field that may be left out is a pointer", "write *"+strings.TrimLeft(p.text[span.Start:p.previous.end], "*"))
	}
	field.Range = p.since(field.Range)
	if !p.accept(",") {
		p.accept(";")
	}
	return field
}
