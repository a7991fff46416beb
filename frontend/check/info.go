package check

import (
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
	Names   map[diag.Range]*Object    // what each name declares or refers to

	checker *checker
	objects map[meaning]*Object
	scopes  map[diag.Range]scopeMark
}

// An Object is what a name stands for. All the names of one thing have the same Object.
type Object struct {
	Name string
	Kind string       // as messages say it: "a parameter", "a rule set"; "" if Go is set
	At   diag.Range   // its name where the rules declare it; zero for a built-in
	Doc  string       // of a declaration
	Type types.Type   // nil if it has none, or that is in error
	Go   types.Object // for a Go package, or what one declares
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
	program, problems := checkPackage(pkg, info)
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
	return objects
}

// meaningOf is [checker.lookup] that also knows the built-ins.
func (c *checker) meaningOf(name string) meaning {
	m := c.lookup(name)
	if _, isBuiltin := builtins[name]; m == nil && isBuiltin {
		return builtinName(name)
	}
	return m
}

type builtinName string

func (name builtinName) Name() string { return string(name) }

func (c *checker) describeMeaning(m meaning) Object {
	switch m := m.(type) {
	case *local:
		return Object{Name: m.name, Kind: m.kind, At: m.at, Type: m.typ}
	case *declaration:
		object := Object{Name: m.name(), Kind: m.kind(), At: m.at(), Doc: m.syntax.Head().Doc}
		if stub := c.pkg.Scope().Lookup(m.name()); stub != nil {
			object.Type = stub.Type()
		} else if m.value.ok() {
			object.Type = m.value.Type()
		}
		return object
	case types.Object:
		return Object{Name: m.Name(), Type: m.Type(), Go: m}
	}
	return Object{Name: m.Name(), Kind: "a built-in function"}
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
	if c.info != nil && t != nil && c.info.Types[at] == nil {
		c.info.Types[at] = t
	}
}

func (c *checker) noteScope(at diag.Range, block bool) {
	if c.info != nil {
		c.info.scopes[at] = scopeMark{c.context, c.locals, block}
	}
}
