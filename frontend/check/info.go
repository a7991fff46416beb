package check

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// Info is what the checker learned of a package. It has all that no error hid.
type Info struct {
	Program *ir.Program               // nil if there is an error
	Types   map[diag.Range]types.Type // of expressions, before any conversion for their place
	Names   map[diag.Range]*Object    // what each name declares or refers to, in tables too
	Regexes map[diag.Range]*ir.Regex  // of written patterns. That of a set's member has no name

	// For a [syntax.Placeholder]:
	Wanted  types.Type // the type of its place, if that is known
	Limited bool       // only Choices can stand there, as after a dot or a goto
	Choices []Object

	choices []meaning
	flows   map[*ir.Flow]flowNames
	origins map[types.Object]Object // of the Go that stands for the parts of own types
	checker *checker
	objects map[meaning]*Object
	scopes  map[diag.Range]scopeMark
}

// An Object is what a name stands for. All the names of one thing have the same Object.
type Object struct {
	Name  string
	Kind  string           // as messages say it: "a parameter", "a rule set"; "" for what only Go declares
	At    diag.Range       // its name where the rules declare it; zero for a built-in
	Decl  syntax.NamedDecl // the declaration that it is, or that it is generated for
	Regex *ir.Regex        // if it is one
	Doc   string           // of a declaration or a built-in
	Type  types.Type       // nil if it has none, or that is in error
	Go    types.Object     // for a Go package, what one declares, and the stub of a field
}

// A scopeMark is what the checker could see as it came to an expression or a block.
type scopeMark struct {
	context
	locals int  // how many had been defined
	block  bool // so each of its own counts from where it is written
}

// Describe is [Package] for an editor. It also takes the trees of files with syntax errors.
func Describe(pkg *load.Package) (*Info, diag.List) {
	info := &Info{Types: map[diag.Range]types.Type{}, Names: map[diag.Range]*Object{}, objects: map[meaning]*Object{}, scopes: map[diag.Range]scopeMark{}}
	info.Regexes, info.flows = map[diag.Range]*ir.Regex{}, map[*ir.Flow]flowNames{}
	program, problems := checkPackage(pkg, info)
	info.checker.noteOwnTypes()
	for _, m := range info.choices {
		info.Choices = append(info.Choices, info.checker.describeMeaning(m))
	}
	for m, object := range info.objects {
		*object = info.checker.describeMeaning(m)
	}
	info.Program = program
	return info, problems
}

// Innermost returns the shortest range of a map, such as [Info.Names], that holds or ends at a
// byte offset, and its value. Both are zero if there is none.
func Innermost[V any](ranges map[diag.Range]V, source *diag.Source, offset int) (found diag.Range, value V) {
	for at, v := range ranges {
		if at.Source == source && int(at.Start) <= offset && offset <= int(at.End) {
			if longer := (found.End - found.Start) - (at.End - at.Start); found.Source == nil || longer > 0 || longer == 0 && at.Start > found.Start {
				found, value = at, v
			}
		}
	}
	return found, value
}

// Scope returns, by name, all that a bare name could stand for at a byte offset.
func (info *Info) Scope(source *diag.Source, offset int) (objects []Object) {
	at, mark := Innermost(info.scopes, source, offset)
	if at.Source == nil {
		return nil
	}
	c := *info.checker
	c.context, c.scope = mark.context, &scope{names: map[string]*local{}}
	for s := mark.scope; s != nil; s = s.outer {
		for name, l := range s.names {
			if c.scope.names[name] == nil && (l.number <= mark.locals || mark.block && int(l.at.End) <= offset) {
				c.scope.names[name] = l
			}
		}
	}
	names := slices.Concat(c.namesInScope(), c.pkg.Scope().Names())
	for _, imported := range c.file.dotImports {
		names = append(names, imported.name.Imported().Scope().Names()...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if m := c.meaningOf(name); m != nil {
			objects = append(objects, c.describeMeaning(m))
		}
	}
	if !c.isDefined("time") {
		objects = append(objects, c.describeMeaning(types.NewPkgName(token.NoPos, c.pkg, "time", c.timePackage)))
	}
	return objects
}

// TypeName writes a type as messages do.
func (info *Info) TypeName(t types.Type) string { return info.checker.typeName(t) }

// noteOwnTypes leads from the stubs of fields and values to where the rules declare them.
func (c *checker) noteOwnTypes() {
	c.info.origins = map[types.Object]Object{}
	for _, d := range c.declarations {
		decl, _ := d.syntax.(*syntax.TypeDecl)
		stub := c.pkg.Scope().Lookup(d.name())
		if decl == nil || stub == nil {
			continue
		}
		fields := map[string]*types.Var{}
		for _, field := range ir.RecordFields(stub.Type()) {
			fields[field.Written] = field.Var
		}
		for _, written := range decl.Fields {
			for _, name := range written.Names {
				if field := fields[name.Value]; field != nil {
					c.info.origins[field] = Object{Name: name.Value, Kind: "a field", At: name.Range, Doc: written.Doc, Type: field.Type(), Go: field}
					c.noteName(name.Range, field)
				}
			}
		}
		for i, name := range ir.EnumNames(d.name(), d.outline.Values) {
			if value := c.pkg.Scope().Lookup(name); value != nil {
				c.info.origins[value] = Object{Name: name, Kind: "a value", At: decl.Values[i].Range, Decl: decl, Type: value.Type()}
			}
		}
	}
}

// meaningOf is [checker.lookup] that also knows the built-ins.
func (c *checker) meaningOf(name string) meaning {
	m := c.lookup(name)
	if m == nil && ir.IsBuiltin(name) {
		return builtinName(name)
	}
	return m
}

type builtinName string

func (name builtinName) Name() string { return string(name) }

func (c *checker) describeMeaning(m meaning) Object {
	switch m := m.(type) {
	case *local:
		object := Object{Name: m.name, Kind: m.kind, Type: m.typ}
		if m.at.Text() == m.name { // heard and said are declared nowhere
			object.At = m.at
		}
		return object
	case *declaration:
		object := Object{Name: m.name(), Kind: m.kind(), At: m.at(), Decl: m.syntax, Regex: m.regex, Doc: m.syntax.Head().Doc}
		if stub := c.pkg.Scope().Lookup(m.name()); stub != nil {
			object.Type = stub.Type()
		} else if m.value.ok() {
			object.Type = m.value.Type()
		}
		return object
	case types.Object:
		if origin, ok := c.info.origins[m]; ok {
			return origin
		}
		object := Object{Name: m.Name(), Type: m.Type(), Go: m}
		if d := c.claims[m.Name()].by; d != nil && m.Parent() == c.pkg.Scope() {
			object.At, object.Decl = d.at(), d.syntax
		}
		return object
	}
	return Object{Name: m.Name(), Kind: "a built-in function", Doc: ir.Func(m.Name()).Entry().Help}
}

// resolve is [checker.lookup] for a name that is written.
func (c *checker) resolve(name *syntax.Name) meaning {
	if c.info != nil {
		c.noteName(name.Range, c.meaningOf(name.Value))
	}
	m := c.lookup(name.Value)
	if d, ok := m.(*declaration); ok {
		c.refuseOtherBuild(name, d)
	}
	return m
}

func (c *checker) noteName(at diag.Range, m meaning) {
	if c.info == nil || m == nil {
		return
	}
	if c.info.objects[m] == nil {
		c.info.objects[m] = &Object{} // filled in at the end, when its type is known
	}
	c.info.Names[at] = c.info.objects[m]
}

// noteType keeps the first type that the source at a range is given.
func (c *checker) noteType(at diag.Range, t types.Type) {
	if c.info != nil && t != nil && c.info.Types[at] == nil && (at.Source == nil || at.Source.Cell == nil) {
		c.info.Types[at] = t
	}
}

func (c *checker) noteRegex(at diag.Range, regex *ir.Regex) {
	if c.info != nil && regex.Pattern != nil {
		c.info.Regexes[at] = regex
	}
}

func (c *checker) noteScope(at diag.Range, block bool) {
	if c.info != nil && at.Source.Cell == nil {
		c.info.scopes[at] = scopeMark{c.context, c.locals, block}
	}
}
