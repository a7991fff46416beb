package check

import (
	"go/token"
	"path/filepath"
	"strconv"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
)

// A file is one .rules file.
type file struct {
	syntax       *syntax.File
	checked      *ir.File
	imports      map[string]*importedPackage // by name
	dotImports   []*importedPackage
	declarations map[syntax.Decl]*declaration
	guarded      map[ir.UsedConstant]bool
}

func (f *file) add(decl ir.Decl) { f.checked.Decls = append(f.checked.Decls, decl) }

// A declaration is a package-level declaration of a .rules file. Which fields are set depends on
// its kind.
type declaration struct {
	syntax  syntax.NamedDecl
	file    *file
	outline api.Outline

	value    operand // of a const
	progress progress
	regex    *ir.Regex // whose Pattern is nil if it is in error
	set      *ir.RegexSet
	callable ir.Callable
	flow     *ir.Flow
	calls    []ruleCall
}

// progress is the state of a declaration in a depth-first search for cycles.
type progress int

const (
	untouched progress = iota
	underway
	finished
)

func (d *declaration) name() string   { return d.syntax.Head().Name.Value }
func (d *declaration) at() diag.Range { return d.syntax.Head().Name.Range }

func (d *declaration) kind() ObjectKind {
	switch d.syntax.(type) {
	case *syntax.Const:
		return ConstObject
	case *syntax.TypeDecl:
		return TypeObject
	case *syntax.Regex:
		return RegexObject
	case *syntax.RegexSet:
		return RegexSetObject
	case *syntax.Rule:
		return RuleObject
	case *syntax.RuleSet:
		return RuleSetObject
	case *syntax.Service:
		return ServiceObject
	}
	return FlowObject
}

// declarePackage checks the imports, constants, types and signatures of the package, but not the
// bodies of rules and flows.
func (c *checker) declarePackage() {
	for _, source := range c.loaded.Files {
		f := &file{syntax: source, declarations: map[syntax.Decl]*declaration{}, guarded: map[ir.UsedConstant]bool{}}
		f.checked = &ir.File{Name: filepath.Base(source.Source.Name), Constraint: source.Constraint}
		c.files = append(c.files, f)
		for _, decl := range source.Decls {
			if named, ok := decl.(syntax.NamedDecl); ok {
				d := &declaration{syntax: named, file: f}
				f.declarations[decl] = d
				c.declarations = append(c.declarations, d)
				c.claim(d.name(), d)
				c.noteName(d.at(), d)
				if c.declared[d.name()] == nil {
					c.declared[d.name()] = d
				}
			}
		}
	}
	for _, f := range c.files {
		c.declareImports(f)
	}
	for _, d := range c.declarations {
		leave := c.enter(d)
		c.declare(d)
		leave()
	}
	c.limitRecordSizes()
	c.refuseImportCollisions()
}

func (c *checker) declare(d *declaration) {
	head := d.syntax.Head()
	header := c.header(d.name(), head.Doc, head.Range)
	d.outline = load.Outline(d.syntax)
	d.outline.Unchecked = false
	switch decl := d.syntax.(type) {
	case *syntax.Const:
		c.constantOf(d, d.at())
	case *syntax.Regex:
		c.declareRegex(d, header, decl.Pattern)
	case *syntax.RegexSet:
		d.set = &ir.RegexSet{Header: header}
	case *syntax.Rule:
		signature := c.signature(decl.Params, decl.Result)
		d.callable = &ir.Rule{Header: header, Signature: signature}
		if decl.Lets != nil {
			d.callable = &ir.RuleSet{Header: header, Signature: signature}
		}
	case *syntax.RuleSet:
		d.callable = &ir.RuleSet{Header: header, Signature: c.signature(decl.Params, decl.Result), Mode: decl.Mode, ExplainName: api.ExplainName(d.name())}
	case *syntax.Flow:
		d.flow = &ir.Flow{Header: header, Params: c.parameters(decl.Params), NewName: api.NewName(d.name())}
		d.flow.VariablesName = api.VariablesName(d.name())
		if name := d.flow.VariablesName; c.claims[name].by != nil || c.loaded.Types.Scope().Lookup(name) != nil {
			d.outline.NameTaken, d.flow.VariablesName = true, c.freshName(name)
			c.goNames = append(c.goNames, d.flow.VariablesName)
		}
	}
	if head.Traced {
		d.callable.Sig().TraceName = api.TraceName(d.name())
	}
	for _, name := range d.outline.Names() {
		if name != d.name() {
			c.claim(name, d)
		}
		c.goNames = append(c.goNames, name)
	}
}

// constantOf returns the value of the const d, and checks its definition on the first call. use is
// where to report a cycle.
func (c *checker) constantOf(d *declaration, use diag.Range) operand {
	switch d.progress {
	case finished:
		return d.value
	case underway:
		c.errorf(use, "%s is defined by itself", d.name()).Notef(d.at(), "its definition starts here")
		return invalid
	}
	defer c.enter(d)()
	d.progress = underway
	x := c.definitionOf(d.syntax.(*syntax.Const))
	d.progress = finished
	if x.ok() && !isConstant(x) && !isData(x) && !canExpand(x) {
		hint := "a const cannot use facts, rules or Go code; for such a value, write a rule"
		if needsPlace(x) || is[*nilLiteral](x.Expr) {
			hint = "give the const a type, as in: const Lines []Line = […]"
		}
		c.notConstant(x, "a const", hint)
		return invalid
	}
	if list, ok := x.Expr.(*listLiteral); ok && list.constant && list.name == "" {
		list.name = d.name()
		if len(list.elems) > 0 && !isUntyped(list.elems[0]) {
			t, _ := c.commonType(list.elems, "the values of a list")
			if t == nil {
				return invalid
			}
		}
	}
	d.value = x
	return x
}

// A claim records that a declaration uses a package-level name: either its own, or a generated one
// such as ExplainF.
type claim struct {
	name string
	by   *declaration
}

func (cl claim) String() string {
	if cl.name == cl.by.name() {
		return cl.name
	}
	return cl.name + ", which is generated for " + cl.by.name() + ","
}

// claim reserves a package-level name for d, and reports an error if the name is taken.
func (c *checker) claim(name string, d *declaration) {
	mine := claim{name, d}
	_, isConst := d.syntax.(*syntax.Const)
	if other, taken := c.claims[name]; taken {
		switch {
		case other.by.name() == d.name() && name != d.name():
		case name == d.name() && c.canVary(d, other.by.file.checked.Constraint):
			c.addVariants(other.by, d)
		default:
			c.errorf(d.at(), "%s is declared twice", mine).Notef(other.by.at(), "%s is also declared here", other)
		}
		return
	}
	c.claims[name] = mine
	switch object := c.loaded.Types.Scope().Lookup(name); {
	case object != nil && c.canVary(d, c.loaded.ConstraintAt(object.Pos())):
		c.addVariants(d)
	case object != nil:
		c.errorf(d.at(), "%s is declared twice", mine).Notef(c.loaded.GoRange(object.Pos()), "the Go code also declares %s here", name)
	case name == "_", !isConst && (token.IsKeyword(name) || name == "init" || name == "main" && c.pkg.Name() == "main"):
		c.errorf(d.at(), "%s cannot be named %s: Go keeps that name for itself", d.kind(), name)
	}
}

// freshName returns a package-level name that is not yet in use: name itself, or name with a suffix
// such as _2. It never returns the same name twice.
func (c *checker) freshName(name string) string {
	for {
		c.freshUses[name]++
		candidate := name
		if n := c.freshUses[name]; n > 1 {
			candidate += "_" + strconv.Itoa(n)
			if c.freshUses[candidate] > 0 {
				continue
			}
			c.freshUses[candidate]++
		}
		if _, taken := c.claims[candidate]; !taken && c.loaded.Types.Scope().Lookup(candidate) == nil {
			return candidate
		}
	}
}

func (c *checker) signature(params []*syntax.Field, result syntax.Type) ir.Signature {
	return ir.Signature{Params: c.parameters(params), Result: c.typ(result)}
}

func (c *checker) parameters(fields []*syntax.Field) (params []*ir.Var) {
	for _, field := range fields {
		t := c.typ(field.Type)
		for _, name := range field.Names {
			params = append(params, &ir.Var{Pos: c.pos(name.Range), Name: name.Value, Type: t})
		}
	}
	return params
}

// defineParameters opens the scope of a body, and defines params in it.
func (c *checker) defineParameters(fields []*syntax.Field, params []*ir.Var) {
	c.openScope()
	for _, field := range fields {
		for _, name := range field.Names {
			c.defineVar(name, ParameterObject, params[0])
			params = params[1:]
		}
	}
}
