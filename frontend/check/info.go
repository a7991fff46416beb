package check

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// Info describes a checked package for an editor. After errors it has whatever could still be
// determined.
type Info struct {
	Program *ir.Program               // nil if there is an error
	Types   map[diag.Range]types.Type // the type of each expression, before any implicit conversion
	Names   map[diag.Range]*Object    // what each name declares or refers to, in tables too
	// the regex of each pattern in the source; that of a set's member has no name
	Regexes map[diag.Range]*ir.Regex
	// the sheet that each const has read its list from, by the string that names the file
	Sheets map[diag.Range]*sheet.Sheet

	// These describe what may be written at the [syntax.Placeholder], which marks the cursor.
	Wanted  types.Type // the type that is expected there, if known
	Limited bool       // only Choices are valid there, as after a dot or a goto
	Choices []Object

	choices []meaning
	flows   map[*ir.Flow]flowNames
	// for the Go stub of an own type's field or value, its declaration in the rules
	origins map[types.Object]Object
	checker *checker
	objects map[meaning]*Object
	scopes  map[diag.Range]scopeMark
}

// An Object is what a name refers to. All names that refer to the same thing share one Object.
type Object struct {
	Name  string
	Kind  ObjectKind       // "" for an object declared in Go
	At    diag.Range       // the position of its name in its declaration; zero for a built-in
	Decl  syntax.NamedDecl // the declaration that it is, or that it is generated for
	Regex *ir.Regex        // set only for a regex
	Doc   string           // of a declaration or a built-in
	Type  types.Type       // nil if it has no type, or the type had an error
	Go    types.Object     // set for a Go package, an object declared in Go, and the stub of an own type's field
}

// A scopeMark records which names were in scope at the start of an expression or a block.
type scopeMark struct {
	context
	locals int  // the number of locals defined before this point
	block  bool // the mark is for a block, whose own locals are in scope from their definitions on
}

// Describe is like [Package], but also collects what an editor needs. It accepts files with syntax
// errors.
func Describe(pkg *load.Package) (*Info, diag.List) {
	info := &Info{Types: map[diag.Range]types.Type{}, Names: map[diag.Range]*Object{}, objects: map[meaning]*Object{}, scopes: map[diag.Range]scopeMark{}}
	info.Regexes, info.flows = map[diag.Range]*ir.Regex{}, map[*ir.Flow]flowNames{}
	info.Sheets = map[diag.Range]*sheet.Sheet{}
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

// Innermost returns the shortest range among the keys of ranges that contains offset or ends there,
// and the value for that key. Both results are zero if there is none.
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

// Scope returns every object that an unqualified name could refer to at a byte offset, sorted by
// name.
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

// noteOwnTypes records where the rules declare each field and value of an own type, so that an
// editor can get there from its Go stub.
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
					c.info.origins[field] = Object{Name: name.Value, Kind: FieldObject, At: name.Range, Doc: written.Doc, Type: field.Type(), Go: field}
					c.noteName(name.Range, field)
				}
			}
		}
		for i, name := range ir.EnumNames(d.name(), d.outline.Values) {
			if value := c.pkg.Scope().Lookup(name); value != nil {
				c.info.origins[value] = Object{Name: name, Kind: ValueObject, At: decl.Values[i].Range, Decl: decl, Type: value.Type()}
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
		if m.at.Text() == m.name { // built-in locals such as heard and said have no declaration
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
	return Object{Name: m.Name(), Kind: BuiltinObject, Doc: ir.Func(m.Name()).Entry().Help}
}

// resolve is like [checker.lookup], for a name in the source. It also records the use for an
// editor, and reports a name that belongs to another build.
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

// noteType records the type of the source range at for an editor. Later calls for the same range,
// which come from implicit conversions, are ignored.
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
