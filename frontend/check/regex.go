package check

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
	"github.com/rulegen/rulegen/ir/pattern"
)

func (c *checker) declareRegex(d *declaration, header ir.Header, written syntax.Expr) {
	d.regex = &ir.Regex{Header: header}
	parsed := c.pattern(written)
	if parsed == nil {
		return
	}
	c.adopt(d.regex, parsed)
	c.noteRegex(written.Span(), d.regex)
	for _, field := range d.regex.GroupFields() {
		d.regex.GroupsType = api.GroupsName(d.name())
		d.outline.Fields = append(d.outline.Fields, api.Field{Name: field.Name, Type: "string"})
	}
}

// A regexKey identifies the `matches` tests that can share one generated regex: they have the same
// pattern, and stand in files with the same build constraint.
type regexKey struct{ source, constraint string }

// adopt makes parsed the pattern of owner. Passes rewrite a pattern in place, so if another regex
// already has parsed, owner gets a fresh copy.
func (c *checker) adopt(owner *ir.Regex, parsed *pattern.Pattern) {
	if c.adopted[parsed] {
		parsed, _ = regex.Parse(parsed.Source)
	}
	owner.Pattern, c.adopted[parsed] = parsed, true
	if key := (regexKey{parsed.Source, c.file.checked.Constraint}); c.regexes[key] == nil {
		c.regexes[key] = owner
	}
}

// pattern parses the constant string e. It returns nil after an error.
func (c *checker) pattern(e syntax.Expr) *pattern.Pattern {
	if name, ok := syntax.Unparen(e).(*syntax.Name); ok && c.regexNamed(name) != nil {
		c.errorf(name.Range, "%s is %s, and a pattern is made of text", name.Value, c.regexNamed(name).kind()).Hintf("put the text in a const, and use that in both")
		return nil
	}
	x := c.value(e)
	switch {
	case !x.ok():
		return nil
	case x.kind() != ir.KindString:
		c.wrongKind(x, "a pattern", "text")
		return nil
	case x.constant() == nil:
		c.notConstant(x, "a pattern", "for text that changes, use contains, startsWith or endsWith")
		return nil
	}
	parsed, fault := c.parsePattern(constant.StringVal(x.constant()))
	if fault != nil {
		c.reportInPattern(e, fault)
		return nil
	}
	c.refuseBackspace(e, parsed)
	return parsed
}

// refuseBackspace reports an error for the pattern e if it is like "\bcat\b", where the quotes have
// turned each edge of a word into a backspace. It allows a backspace that is written in another way,
// or that stands in a class or in a pattern without words, such as ".\b".
func (c *checker) refuseBackspace(e syntax.Expr, parsed *pattern.Pattern) {
	hasBackspace := func(n *pattern.Node) bool { return strings.Contains(n.Text, "\b") }
	isOfWord := func(n *pattern.Node) bool {
		return strings.ContainsFunc(n.Text, unicode.IsLetter) || strings.ContainsFunc(n.Text, unicode.IsDigit) ||
			n.Set.Overlaps(pattern.WordChars) && !n.Set.Has('\b') && !n.Set.Has(' ')
	}
	offset := strings.IndexByte(parsed.Source, '\b')
	if offset < 0 || strings.HasPrefix(parsed.Source[offset:], "\b]") || !parsed.Root.Any(hasBackspace) || !parsed.Root.Any(isOfWord) {
		return
	}
	// Only a constant of the Go package has a spelling that cannot be seen here.
	if at, _ := c.placeInPattern(e, offset); at.Text() == `\b` || !strings.HasPrefix(at.Text(), `\`) {
		c.reportInPattern(e, &regex.Error{Offset: offset, Message: "in quotes, \\b is a backspace; for the edge of a word put the pattern between backquotes (`), and for a backspace write \\x08"})
	}
}

func (c *checker) parsePattern(source string) (parsed *pattern.Pattern, fault *regex.Error) {
	if regex.NeedsUnicode(source) {
		c.file.checked.Unicode = unicode.Version
	}
	if c.patterns[source] == nil {
		c.patterns[source], fault = regex.Parse(source)
	}
	return c.patterns[source], fault
}

// reportInPattern reports a fault in the pattern e at the character that causes it.
func (c *checker) reportInPattern(e syntax.Expr, fault *regex.Error) {
	at, use := c.placeInPattern(e, fault.Offset)
	d := c.errorf(at, "%s", fault.Message)
	if use != nil {
		d.Notef(use.Range, "%s is used as a pattern here", use.Value)
	}
}

// placeInPattern returns where the byte at offset in the pattern e is written. If e is joined from
// constants, it follows them to the string literal that holds that byte, and use is the name in e
// that leads there.
func (c *checker) placeInPattern(e syntax.Expr, offset int) (at diag.Range, use *syntax.Name) {
	outer, reported := c.context, len(c.diagnostics)
	for searching := true; searching; {
		switch part := syntax.Unparen(e).(type) {
		case *syntax.Binary:
			searching = part.Op == syntax.OpAdd
			if searching {
				e, offset = c.partAt(part, offset)
			}
		case *syntax.Name:
			d, _ := c.lookup(part.Value).(*declaration)
			searching = d != nil
			if searching {
				c.enter(d)
				e = d.syntax.(*syntax.Const).Value
				if use == nil {
					use = part
				}
			}
		default:
			searching = false
		}
	}
	c.context, c.diagnostics = outer, c.diagnostics[:reported]

	if literal, ok := syntax.Unparen(e).(*syntax.StringLit); ok {
		return literal.RangeOf(offset), use
	}
	return e.Span(), use
}

// partAt returns the term of a constant `a + b + …` that holds the byte at offset, and the offset
// of that byte within the term.
func (c *checker) partAt(joined *syntax.Binary, offset int) (syntax.Expr, int) {
	start := c.expr(joined).bytes()
	for {
		start -= c.expr(joined.Y).bytes()
		if offset >= start {
			return joined.Y, offset - start
		}
		left, ok := joined.X.(*syntax.Binary)
		if !ok || left.Op != syntax.OpAdd {
			return joined.X, offset
		}
		joined = left
	}
}

// regexNamed returns the regex or regex set that e names, or nil.
func (c *checker) regexNamed(e syntax.Expr) *declaration {
	if name, ok := syntax.Unparen(e).(*syntax.Name); ok {
		if d, ok := c.resolve(name).(*declaration); ok {
			switch d.syntax.(type) {
			case *syntax.Regex, *syntax.RegexSet:
				return d
			}
		}
	}
	return nil
}

// regexFor returns the regex on the right of `matches`, or nil after an error.
func (c *checker) regexFor(e syntax.Expr) *ir.Regex {
	if !c.inBodies {
		c.errorf(e.Span(), "a constant is worked out while generating, so it cannot use `matches`").Hintf("make it a rule")
		return nil
	}
	if d := c.regexNamed(e); d != nil {
		if d.regex.Pattern == nil {
			return nil
		}
		return d.regex
	}
	parsed := c.pattern(e)
	if parsed == nil {
		return nil
	}
	key := regexKey{parsed.Source, c.file.checked.Constraint}
	if c.regexes[key] == nil {
		pos := c.pos(e.Span())
		name := c.freshName(c.owner + cmp.Or(ir.Words(literalsOf(parsed)), "Pattern"))
		inline := &ir.Regex{Header: ir.Header{Name: name, Pos: pos}, Inline: true}
		c.adopt(inline, parsed)
		c.file.add(inline)
	}
	c.noteRegex(e.Span(), c.regexes[key])
	return c.regexes[key]
}

// literalsOf returns the literal texts of a pattern, joined by spaces. An inline regex is named
// after them, so that its name does not change when rules are added around it.
func literalsOf(parsed *pattern.Pattern) string {
	var texts []string
	parsed.Root.Walk(func(n *pattern.Node) { texts = append(texts, n.Text) })
	return strings.Join(texts, " ")
}

// A capture is the name m in `x matches re as m`, which stands for the groups of that match.
type capture struct {
	name  *syntax.Name
	match *ir.Matches // nil if the test has an error
}

func (c *checker) matches(x operand, t test, under string) operand {
	x = c.text(x, "`matches`")
	var match *ir.Matches
	if d := c.regexNamed(t.right); c.inBodies && d != nil && d.set != nil {
		match = c.matchesSet(x, t, d.set)
	} else {
		compiled := c.regexFor(t.right)
		if compiled != nil && x.ok() {
			match = &ir.Matches{Node: c.node(t.at, ir.Bool), X: x.Expr, Regex: compiled}
		}
	}
	if t.as != nil {
		if under != "" {
			c.errorf(t.as.Range, "`as` cannot stand under `%s`: the text may not have matched, and then %s would have no groups", under, t.as.Value).
				Hintf("give this test a rule or case of its own")
			match = nil
		}
		c.openScope()
		c.explainGroups(t.as.Value)
		c.define(t.as, "the groups of a match", func(at diag.Range) operand {
			c.errorf(at, "%s stands for all the groups of a match", t.as.Value).Hintf("take one: %[1]s[0] is the whole match, %[1]s[1] the first group, %[1]s.name a named one", t.as.Value)
			return invalid
		}).capture = &capture{t.as, match}
	}
	if match == nil {
		return invalid
	}
	return value(t.at, match)
}

// explainGroups registers a helpful message for a later use of the name after `as` outside its
// scope, in the same declaration.
func (c *checker) explainGroups(name string) {
	defer c.restoreScope(c.scope)
	for c.scope.outer != nil {
		c.scope = c.scope.outer
	}
	c.explainUnknown(name, "groups are known only where the match has held: after its `and`, and in the result or block that it leads to")
}

func (c *checker) captureNamed(e syntax.Expr) *capture {
	if name, ok := syntax.Unparen(e).(*syntax.Name); ok {
		if found, ok := c.resolve(name).(*local); ok {
			return found.capture
		}
	}
	return nil
}

func (c *checker) namedGroup(at diag.Range, groups *capture, name *syntax.Name) operand {
	if groups.match == nil {
		return invalid
	}
	names := groups.match.Regex.Pattern.Names
	// If several groups have the name, the result is the text of the first one that is not empty.
	result := invalid
	for i, candidate := range slices.Backward(names) {
		switch {
		case candidate != name.Value:
		case !result.ok():
			result = c.group(at, groups, i)
		default:
			hasText := c.compare(at, token.NEQ, c.group(at, groups, i), c.stringConstant(at, ""))
			result = value(at, &ir.Cond{Node: c.node(at, ir.String), If: hasText.Expr, Then: c.group(at, groups, i).Expr, Else: result.Expr})
		}
	}
	if !result.ok() {
		d := c.errorf(name.Range, "the pattern has no group named %s", name.Value).Hintf("name a group by writing (?P<%s>…) in the pattern", name.Value)
		if named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }); len(named) > 0 {
			offerEach(c, name, named, func(group string) *local { return &local{name: group, kind: GroupObject, typ: ir.String} })
			d.Hintf("its groups are %s", strings.Join(named, ", ")).Suggest(name.Value, named)
		}
	}
	return result
}

func (c *checker) indexedGroup(e *syntax.Index, groups *capture) operand {
	i := c.expr(e.Index)
	if !i.ok() || groups.match == nil {
		return invalid
	}
	v := i.constant()
	if v != nil && i.kind() == ir.KindString && constant.StringVal(v) != "" {
		return c.namedGroup(e.Range, groups, &syntax.Name{Range: i.at, Value: constant.StringVal(v)})
	}
	if v == nil || !i.kind().IsInteger() {
		c.errorf(i.at, "a group is chosen by a constant number, as in %s[1]", groups.name.Value)
		return invalid
	}
	count := len(groups.match.Regex.Pattern.Names) - 1
	n, exact := constant.Int64Val(v)
	if !exact || n < 0 || n > int64(count) {
		c.errorf(i.at, "there is no group %s: the pattern has %s", i, ir.Counted(count, "group"))
		return invalid
	}
	return c.group(e.Range, groups, int(n))
}

// group returns the expression that reads a group of a match, and marks that group as one that the
// match must record.
func (c *checker) group(at diag.Range, groups *capture, index int) operand {
	match := groups.match
	if match.Capture == nil {
		match.Capture = &ir.Capture{Name: groups.name.Value}
		match.Regex.Captured = true
	}
	if i, kept := slices.BinarySearch(match.Capture.Groups, index); !kept {
		match.Capture.Groups = slices.Insert(match.Capture.Groups, i, index)
	}
	return value(at, &ir.Group{Node: c.node(at, ir.String), Capture: match.Capture, Index: index})
}

// regexValue returns an expression that refers to the declared regex d as a Go value. Its type is a
// stand-in that exists only in the checker, so generated code cannot name it. The value may
// therefore be used only to call the regex's methods, and by [checker.regexAs].
func (c *checker) regexValue(at diag.Range, d *declaration) operand {
	if object, ok := c.pkg.Scope().Lookup(d.name()).(*types.Var); ok {
		return value(at, &ir.Global{Node: c.node(at, object.Type()), Object: object})
	}
	return c.declaredValue(at, d)
}

// regexAs converts a regex to the interface type that Go code expects at p.
func (c *checker) regexAs(at diag.Range, d *declaration, p place) operand {
	x := c.regexValue(at, d)
	if !x.ok() {
		return invalid
	}
	if !types.AssignableTo(x.Type(), p.typ) {
		return c.declaredValue(at, d)
	}
	return c.to(x, p.typ)
}
