package check

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// typ resolves a type written as in Go. It returns nil after an error.
func (c *checker) typ(t syntax.Type) types.Type {
	of := func(element syntax.Type, build func(types.Type) types.Type) types.Type {
		resolved := c.typ(element)
		if resolved != nil {
			return build(resolved)
		}
		return nil
	}
	switch t := t.(type) {
	case *syntax.NamedType:
		return c.namedType(t)
	case *syntax.PointerType:
		return of(t.Elem, func(e types.Type) types.Type { return types.NewPointer(e) })
	case *syntax.SliceType:
		return of(t.Elem, func(e types.Type) types.Type { return types.NewSlice(e) })
	case *syntax.ChanType:
		return of(t.Elem, func(e types.Type) types.Type { return types.NewChan(t.Dir, e) })
	case *syntax.ArrayType:
		return of(t.Elem, func(e types.Type) types.Type { return c.arrayType(t.Len, e) })
	case *syntax.MapType:
		return of(t.Elem, func(e types.Type) types.Type { return c.mapType(t.Key, e) })
	case *syntax.FuncType:
		return c.funcType(t)
	case *syntax.StructType:
		fields, ok := c.members(t.Fields)
		if ok {
			return types.NewStruct(fields, nil)
		}
		return nil
	case *syntax.InterfaceType:
		return c.interfaceType(t)
	}
	panic(fmt.Sprintf("check: unknown type %T", t))
}

func (c *checker) namedType(t *syntax.NamedType) types.Type {
	name := c.typeNamed(t)
	if name == nil {
		return nil
	}
	if !isKnown(name.Type()) {
		c.unknownType(t.Range)
		return nil
	}
	if constraint, ok := name.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
		c.errorf(t.Range, "%s is a constraint on generic code, not a type that values have", name.Name())
		return nil
	}
	want := 0
	if generic, ok := name.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		want = generic.TypeParams().Len()
	}
	if len(t.Args) != want {
		c.errorf(t.Range, "%s takes %s in brackets, not %d", name.Name(), ir.Counted(want, "type"), len(t.Args))
		return nil
	}
	if want == 0 {
		return name.Type()
	}
	args := make([]types.Type, want)
	for i, arg := range t.Args {
		args[i] = c.typ(arg)
		if args[i] == nil {
			return nil
		}
	}
	instance, err := types.Instantiate(nil, name.Type(), args, true)
	if err != nil {
		c.errorf(t.Range, "%s", c.withoutPath(err))
		return nil
	}
	return instance
}

// typeNamed resolves the name of a type. Parameters and lets do not hide types. It returns nil
// after an error.
func (c *checker) typeNamed(t *syntax.NamedType) *types.TypeName {
	var found meaning
	if t.Package != nil {
		pkg := c.packageOf(t.Package, c.lookupGlobal(t.Package.Value))
		if pkg == nil {
			c.errorf(t.Package.Range, "unknown package %s", t.Package.Value).Hintf("import it at the top of the file")
			return nil
		}
		object := c.packageMember(pkg, t.Name)
		if object == nil {
			return nil
		}
		found = object
	} else {
		found = c.lookupGlobal(t.Name.Value)
		if object := types.Universe.Lookup(t.Name.Value); found == nil && object != nil {
			found = object
		}
		if _, isPackage := found.(*types.PkgName); (found == nil || isPackage) && ir.Predeclared[t.Name.Value] != nil {
			found = ir.Predeclared[t.Name.Value].(*types.Named).Obj()
		}
	}
	c.noteName(t.Name.Range, found)
	if d, ok := found.(*declaration); ok {
		if flow, ok := c.pkg.Scope().Lookup(d.name()).(*types.TypeName); ok {
			return flow
		}
	}
	name, ok := found.(*types.TypeName)
	switch {
	case found == nil:
		c.unknownTypeName(t.Name)
	case !ok:
		c.errorf(t.Range, "%s is not a type", quote(t.Range))
	}
	return name
}

// foreignTypes maps type names of other languages to the name to suggest instead.
var foreignTypes = map[string]string{
	"float": "float64", "double": "float64", "number": "int or decimal", "Decimal": "decimal", "money": "decimal", "integer": "int", "long": "int64",
	"boolean": "bool", "text": "string", "str": "string",
	"time": "time.Time", "Time": "time.Time", "Date": "date", "duration": "time.Duration", "Duration": "time.Duration",
}

func (c *checker) unknownTypeName(name *syntax.Name) {
	if object := c.pkg.Scope().Lookup(name.Value); object != nil && !c.visible(object) {
		c.onlyInTests(name)
		return
	}
	d := c.errorf(name.Range, "unknown type %s", name.Value)
	if spelling, ok := foreignTypes[name.Value]; ok {
		d.Hintf("write %s", spelling)
		if !strings.Contains(spelling, " or ") {
			d.Replace(spelling)
		}
		return
	}
	c.suggest(d, name.Value, func() (names []string) {
		for _, scope := range []*types.Scope{c.pkg.Scope(), types.Universe} {
			for _, candidate := range scope.Names() {
				if _, ok := scope.Lookup(candidate).(*types.TypeName); ok && !isStubName(candidate) {
					names = append(names, candidate)
				}
			}
		}
		return names
	})
}

func (c *checker) arrayType(length syntax.Expr, element types.Type) types.Type {
	x := c.expr(length)
	if !x.ok() {
		return nil
	}
	if v := x.constant(); v != nil && x.kind().IsInteger() && constant.Sign(v) >= 0 && ir.FitsEverywhere(v, ir.Int) {
		n, _ := constant.Int64Val(v)
		return types.NewArray(element, n)
	}
	if varyingIn(x) != nil {
		c.notConstant(x, "the length of an array", "")
		return nil
	}
	c.errorf(x.at, "the length of an array must be a constant whole number that is not negative")
	return nil
}

func (c *checker) mapType(key syntax.Type, element types.Type) types.Type {
	keyType := c.typ(key)
	if keyType == nil {
		return nil
	}
	if !types.Comparable(keyType) {
		c.errorf(key.Span(), "%s cannot be the key of a map, because it cannot be compared", c.typeName(keyType))
		return nil
	}
	return types.NewMap(keyType, element)
}

func (c *checker) funcType(t *syntax.FuncType) types.Type {
	tuple := func(fields []*syntax.Field) *types.Tuple {
		var vars []*types.Var
		for _, field := range fields {
			fieldType := c.typ(field.Type)
			if fieldType == nil {
				return nil
			}
			if field.Variadic {
				fieldType = types.NewSlice(fieldType)
			}
			for range max(1, len(field.Names)) {
				vars = append(vars, types.NewParam(token.NoPos, c.pkg, "", fieldType))
			}
		}
		return types.NewTuple(vars...)
	}
	params, results := tuple(t.Params), tuple(t.Results)
	if params.Len() < len(t.Params) || results.Len() < len(t.Results) {
		return nil
	}
	return types.NewSignatureType(nil, nil, nil, params, results, len(t.Params) > 0 && t.Params[len(t.Params)-1].Variadic)
}

// members resolves the fields of a struct, or the methods and embedded types of an interface.
func (c *checker) members(fields []*syntax.Field) (vars []*types.Var, ok bool) {
	seen := map[string]bool{}
	for _, field := range fields {
		t, names := c.typ(field.Type), field.Names
		if t == nil {
			return nil, false
		}
		if len(names) == 0 {
			embedded := field.Type
			if pointer, ok := embedded.(*syntax.PointerType); ok {
				embedded = pointer.Elem
			}
			named, ok := embedded.(*syntax.NamedType)
			if !ok {
				c.errorf(field.Range, "this field needs a name")
				return nil, false
			}
			names = []*syntax.Name{named.Name}
		}
		for _, name := range names {
			if seen[name.Value] && name.Value != "_" {
				c.errorf(name.Range, "%s is declared twice", name.Value)
				return nil, false
			}
			seen[name.Value] = true
			vars = append(vars, types.NewField(token.NoPos, c.pkg, name.Value, t, len(field.Names) == 0))
		}
	}
	return vars, true
}

func (c *checker) interfaceType(t *syntax.InterfaceType) types.Type {
	members, ok := c.members(t.Methods)
	if !ok {
		return nil
	}
	var methods []*types.Func
	var embedded []types.Type
	for _, member := range members {
		switch {
		case !member.Embedded():
			methods = append(methods, types.NewFunc(token.NoPos, c.pkg, member.Name(), member.Type().(*types.Signature)))
		case types.IsInterface(member.Type()):
			embedded = append(embedded, member.Type())
		default:
			c.errorf(t.Range, "an interface can embed only other interfaces, and %s is none", member.Name())
			return nil
		}
	}
	return types.NewInterfaceType(methods, embedded).Complete()
}

// isKnown reports whether t, and the types that it is built from, had no errors in go/types. It
// does not look into the fields of a struct, which are checked when a rule selects them.
func isKnown(t types.Type) bool {
	switch u := types.Unalias(t).(type) {
	case *types.Map:
		return isKnown(u.Key()) && isKnown(u.Elem())
	case interface{ Elem() types.Type }:
		return isKnown(u.Elem())
	case *types.Signature:
		vars := slices.AppendSeq(slices.Collect(u.Params().Variables()), u.Results().Variables())
		return !slices.ContainsFunc(vars, func(v *types.Var) bool { return !isKnown(v.Type()) })
	}
	return t.Underlying() != types.Typ[types.Invalid]
}
