package syntax

import "go/types"

// params = "(" [ name { "," name } type { "," … } [ "," ] ] ")" .
func (p *parser) params() []*Field {
	if !p.at("(") {
		p.expected(`"(" and the parameters`)
	}
	var fields []*Field
	var names []*Name
	p.mark(joinsPrevious)
	p.commaList(")", func() {
		names = append(names, p.name("the name of a parameter"))
		if p.at(",") {
			return
		}
		if p.at("...") {
			p.fail(p.here(), "a parameter cannot take a varying number of values", "take a slice, as in []string")
		}
		typ := p.typ("the type of " + abbreviate(p.previous.text) + `, as in "count int"`)
		fields, names = append(fields, &Field{Range: p.since(names[0].Range), Names: names, Type: typ}), nil
	})
	if names != nil {
		p.fail(names[len(names)-1].Range, "this parameter has no type", `write the name and then the type, as in "count int"`)
	}
	return fields
}

// typ parses a Go type.
func (p *parser) typ(what string) Type {
	p.nest()
	defer p.unnest()
	start := p.here()
	if p.atPlaceholder() {
		p.wanted.Type = true
		return p.namedType(p.word())
	}
	switch {
	case p.at("*"), p.at("**"):
		twice := p.at("**")
		p.mark(joinsNext)
		p.advance()
		elem := p.typ("a type after *")
		if twice {
			elem = &PointerType{p.source.Range(int(start.Start)+1, p.previous.end), elem}
		}
		return &PointerType{p.since(start), elem}
	case p.accept("("):
		inner := p.typ(what)
		p.closeBracket(")", start, `")"`)
		return inner
	case p.accept("["):
		var length Expr
		if !p.at("]") {
			length = p.expr()
		}
		elem := p.elementType()
		if length == nil {
			return &SliceType{p.since(start), elem}
		}
		return &ArrayType{p.since(start), length, elem}
	case p.accept("map"):
		p.mark(joinsPrevious)
		p.expect("[", "and the type of the keys")
		key := p.typ("the type of the keys")
		elem := p.elementType()
		return &MapType{p.since(start), key, elem}
	case p.at("chan"), p.at("<") && p.ahead.text == "-":
		return p.chanType()
	case p.accept("func"):
		signature := p.signature()
		signature.Range = p.since(start)
		return signature
	case p.accept("struct"):
		fields := p.members(p.structField)
		return &StructType{p.since(start), fields}
	case p.accept("interface"):
		methods := p.members(p.method)
		return &InterfaceType{p.since(start), methods}
	case !p.atName() && p.assumesMissing():
		name := p.missingName()
		return &NamedType{Range: name.Range, Name: name}
	case !p.atName():
		p.expected(what)
	}
	return p.namedType(p.word())
}

// elementType = "]" type .
func (p *parser) elementType() Type {
	p.mark(joinsNext)
	p.expect("]", "and the type of the elements")
	return p.typ("the type of the elements")
}

// namedType parses the rest of `name [ "." word ] [ "[" type { "," type } "]" ]`.
func (p *parser) namedType(first *Name) Type {
	named := &NamedType{Name: first}
	if p.accept(".") {
		if p.atPlaceholder() {
			p.wanted.Type = true
		}
		named.Package, named.Name = first, p.wordAfterDot("the name of a type after the dot")
	}
	if p.atOnLine("[") {
		p.mark(joinsPrevious)
		p.commaList("]", func() { named.Args = append(named.Args, p.typ("a type")) })
		if named.Args == nil {
			p.fail(p.since(first.Range), "the brackets of a list come before its type", "write []"+named.Name.Value)
		}
	}
	named.Range = p.since(first.Range)
	return named
}

// chanType = ( "chan" [ "<-" ] | "<-" "chan" ) type . The arrow is two tokens, because of `a<-1`.
func (p *parser) chanType() Type {
	channel := &ChanType{Range: p.here(), Dir: types.SendRecv}
	if p.at("<") {
		channel.Dir = types.RecvOnly
		for range 2 {
			p.mark(joinsNext)
			p.advance()
		}
	}
	p.expect("chan", "after <-")
	if channel.Dir == types.SendRecv && p.at("<") && p.ahead.text == "-" {
		channel.Dir = types.SendOnly
		for range 2 {
			p.mark(joinsPrevious)
			p.advance()
		}
	}
	channel.Elem = p.typ("the type of the elements")
	channel.Range = p.since(channel.Range)
	return channel
}

// signature = fields [ fields | type ] .
func (p *parser) signature() *FuncType {
	signature := &FuncType{Range: p.here()}
	p.mark(joinsPrevious)
	signature.Params = p.fields()
	if p.atOnLine("(") {
		signature.Results = p.fields()
	} else if !p.tok.startsLine && startsType(p.tok) {
		result := p.typ("the type of the result")
		signature.Results = []*Field{{Range: result.Span(), Type: result}}
	}
	signature.Range = p.since(signature.Range)
	return signature
}

func startsType(t token) bool {
	return t.kind == word || t.text == "*" || t.text == "**" || t.text == "[" || t.text == "<"
}

// atFieldName reports whether the current word is the name of a field or parameter, with its type
// after it, rather than the start of a type. `a []T` and `a[]T` are a name and a type; `a[T]` is a
// generic type.
func (p *parser) atFieldName() bool {
	switch p.tok.text {
	case "map", "chan", "func", "struct", "interface":
		return false
	}
	if p.ahead.text == "[" && p.ahead.start == p.tok.end {
		return p.tok.kind == word && p.ahead.end < len(p.text) && p.text[p.ahead.end] == ']'
	}
	return p.tok.kind == word && !p.ahead.startsLine && (startsType(p.ahead) || p.ahead.text == "...")
}

// fields parses the parameters or the results of a function type, which are all named or all unnamed.
func (p *parser) fields() (fields []*Field) {
	if !p.at("(") {
		p.expected(`"(" and the parameters`)
	}
	named := 0 // how many fields, from the first, have their names
	p.commaList(")", func() {
		field := &Field{Range: p.here()}
		if p.atFieldName() {
			// What looked like types were the first names of this field, as in `a, b int`.
			for _, earlier := range fields[named:] {
				name, ok := earlier.Type.(*NamedType)
				if !ok || name.Package != nil || name.Args != nil {
					p.fail(earlier.Range, "some of these parameters have names and some do not", "")
				}
				field.Names = append(field.Names, name.Name)
			}
			field.Names = append(field.Names, p.word())
			field.Range, fields = field.Names[0].Range, fields[:named]
			named++
		}
		field.Variadic = p.at("...")
		if field.Variadic {
			p.mark(joinsNext)
			p.advance()
		}
		field.Type = p.typ("a type")
		field.Range = p.since(field.Range)
		fields = append(fields, field)
	})
	if named > 0 && named < len(fields) {
		p.fail(fields[named].Range, "some of these parameters have names and some do not", "")
	}
	return fields
}

// members = "{" { member [ ";" ] } "}" .
func (p *parser) members(member func() *Field) (fields []*Field) {
	p.mark(joinsPrevious)
	p.expect("{", "and the members of the type")
	for !p.accept("}") {
		field := member()
		field.Range = p.since(field.Range)
		fields = append(fields, field)
		p.accept(";")
	}
	return fields
}

// structField = [ word { "," word } ] type .
func (p *parser) structField() *Field {
	field := &Field{Range: p.here()}
	for p.tok.kind == word && p.ahead.text == "," {
		field.Names = append(field.Names, p.word())
		p.advance()
	}
	if p.atFieldName() {
		field.Names = append(field.Names, p.word())
	}
	field.Type = p.typ(`a field or "}"`)
	return field
}

// method = word signature | type .
func (p *parser) method() *Field {
	if p.tok.kind == word && p.ahead.text == "(" {
		return &Field{Range: p.here(), Names: []*Name{p.word()}, Type: p.signature()}
	}
	return &Field{Range: p.here(), Type: p.typ(`a method or "}"`)}
}
