package check

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

func (f *flowChecker) variables(decls []*syntax.Var) (variables []*ir.Variable) {
	names, fields := map[string]diag.Range{}, map[string]bool{}
	for _, decl := range decls {
		f.explainUnknown(decl.Name.Value, "a var starts from only the parameters and the vars above it")
		names[decl.Name.Value] = decl.Name.Range
	}
	for _, decl := range decls {
		v := &ir.Variable{Define: f.variable(decl), Was: f.earlierNames(decl.Was, names, "var")}
		wish := ir.Capitalized(decl.Name.Value)
		if !token.IsExported(wish) {
			wish = "X" + wish
		}
		v.Field = wish
		for n := 2; fields[v.Field]; n++ {
			v.Field = wish + strconv.Itoa(n)
		}
		fields[v.Field] = true
		variables = append(variables, v)
	}
	return variables
}

// earlierNames returns the names listed after `was`, and adds them to taken. It reports an error
// for a name that is already in taken. kind is "var" or "state".
func (f *flowChecker) earlierNames(was []*syntax.Name, taken map[string]diag.Range, kind string) (names []string) {
	for _, name := range was {
		if other, ok := taken[name.Value]; ok {
			f.errorf(name.Range, "a stored flow could not tell which %s %s is", kind, name.Value).
				Notef(other, "the name also stands here").Hintf("do not use an earlier name again")
			continue
		}
		taken[name.Value], names = name.Range, append(names, name.Value)
	}
	return names
}

func (f *flowChecker) variable(decl *syntax.Var) *ir.Define {
	v := &ir.Var{Pos: f.pos(decl.Name.Range), Name: decl.Name.Value}
	p := place{name: v.Name, declared: true}
	var x operand
	if decl.Type != nil {
		p.typ = f.storable(f.typ(decl.Type), decl.Type.Span())
		x = f.exprFor(decl.Value, p)
	} else {
		x = f.value(decl.Value)
		if isLooseOperation(x.Expr) { // a flow cannot store a loose value
			x = f.looseNumber(x)
		}
		x = f.keep(x)
	}
	if decl.Type == nil && x.ok() {
		p.typ = f.storable(f.variableFor(x.at, variableType(x)), x.at)
		if p.typ != ir.Decimal || !f.asksForDecimal(decl.Value, x) {
			f.guessed = append(f.guessed, v.Name)
		}
		if f.floats[v.Name] {
			p.typ = ir.Float64
		}
		x = f.assign(x, p)
	}
	v.Type = p.typ
	if v.Name == "_" {
		f.errorf(decl.Name.Range, "a var needs a name to be stored under")
	}
	f.defineVar(decl.Name, "a var", v).flowVar = v
	return &ir.Define{At: f.at(decl.Range), Var: v, Value: x.Expr}
}

// asksForDecimal reports whether the initial value x, written as written, is explicitly a decimal:
// it calls decimal() or reads something declared so. Such a var stays a decimal when it is assigned
// a float.
func (f *flowChecker) asksForDecimal(written syntax.Expr, x operand) bool {
	if call, ok := written.(*syntax.Call); ok { // A constant's call is already folded away in x.
		if name, ok := call.Func.(*syntax.Name); ok && name.Value == string(ir.FuncDecimal) {
			return true
		}
	}
	return ir.Contains(x.Expr, func(e ir.Expr) bool {
		ref, isRef := e.(*ir.Ref)
		return isDeclaredDecimal(e) && !(isRef && slices.Contains(f.guessed, ref.Var.Name))
	})
}

// variableType infers the type of a var from its initial value x: x's named type if it has one, and
// otherwise the widest type of its kind, so that later assignments fit.
func variableType(x operand) types.Type {
	named := x.named()
	switch {
	case named != nil && (x.isKindOf(named) || x.kind().IsInteger() && ir.KindOf(named).IsNumber()):
		return named
	case x.kind().IsInteger():
		return widest(x.Type())
	case x.kind().IsFloating():
		return ir.Float64
	}
	return x.Type()
}

// storable returns t if a flow can store a variable of that type. Otherwise it reports an error and
// returns nil.
func (c *checker) storable(t types.Type, at diag.Range) types.Type {
	if t == nil {
		return nil
	}
	part := unstorable(t, map[types.Type]bool{})
	if part == nil {
		return t
	}
	d := c.errorf(at, "a var cannot hold %s", c.describeType(t))
	if part != t {
		d.Message += ", because of the " + c.typeName(part) + " in it"
	}
	d.Hintf("it is stored with the flow, so it is true or false, a number, text, a time, a date, a duration, a list or record of these, " +
		"or of a Go type that reads and writes itself as text or JSON; pass anything else as a parameter")
	if marshals(part, "Text") || marshals(part, "JSON") {
		d.Hintf("it is stored with the flow, but the methods that %[1]s gets from its embedded field cannot store and restore all of it; "+
			"give %[1]s its own MarshalJSON and UnmarshalJSON, or export its fields", c.typeName(part))
	} else if ir.KindOf(part) == ir.KindStruct {
		d.Hintf("it is stored with the flow, so a record in it cannot hold a map, an interface, a private field or itself, " +
			"unless it is of a Go type that reads and writes itself as text or JSON; pass anything else as a parameter")
	}
	return nil
}

// unstorable returns the part of t that the runtime has no codec for, or nil. done has an entry for
// each type met so far: false while the walk is inside the type, and true afterwards. Without it,
// records that each hold the one before twice would take exponential time.
func unstorable(t types.Type, done map[types.Type]bool) types.Type {
	isDone, met := done[t]
	if isDone || ir.IsPlain(t) {
		return nil
	} else if met {
		return t // A value of a recursive type could be cyclic.
	}
	done[t] = false
	defer func() { done[t] = true }()
	switch kind := ir.KindOf(t); {
	case isList(kind) || kind == ir.KindPointer && !canBeNil(ir.Elem(t)):
		return unstorable(ir.Elem(t), done)
	case kind == ir.KindStruct && isRecord(t.Underlying().(*types.Struct)):
		for field := range t.Underlying().(*types.Struct).Fields() {
			if part := unstorable(field.Type(), done); part != nil {
				return part
			}
		}
		return nil
	case marshalsWhole(t, "Text") || marshalsWhole(t, "JSON"):
		return nil
	}
	return t
}

// isRecord reports whether a struct can be stored field by field: all its fields are exported, and
// none is a map or an interface. runtime/flow has the same test, by reflection.
func isRecord(s *types.Struct) bool {
	for field := range s.Fields() {
		if kind := ir.KindOf(field.Type()); !field.Exported() || kind == ir.KindMap || kind == ir.KindInterface {
			return false
		}
	}
	return true
}

// marshals reports whether *t has both the Marshal and the Unmarshal method of a format, "Text" or
// "JSON".
func marshals(t types.Type, format string) bool {
	bytes := types.NewParam(token.NoPos, nil, "", types.NewSlice(types.Typ[types.Byte]))
	err := types.NewParam(token.NoPos, nil, "", types.Universe.Lookup("error").Type())
	method := func(name string, params, results *types.Tuple) *types.Func {
		return types.NewFunc(token.NoPos, nil, name+format, types.NewSignatureType(nil, nil, nil, params, results, false))
	}
	both := []*types.Func{method("Marshal", nil, types.NewTuple(bytes, err)), method("Unmarshal", types.NewTuple(bytes), types.NewTuple(err))}
	return types.Implements(types.NewPointer(t), types.NewInterfaceType(both, nil).Complete())
}

// marshalsWhole is like marshals, but counts only methods that cover the whole of t.
func marshalsWhole(t types.Type, format string) bool {
	return marshals(t, format) && coversWhole(t, "Marshal"+format) && coversWhole(t, "Unmarshal"+format)
}

// coversWhole reports whether a method that *t has can reach all of a t. One that is promoted from an
// embedded field cannot see the fields beside it: `struct { time.Time; note string }` would be stored
// without its note. Nor can it fill an embedded pointer or interface, which is nil in a new value.
func coversWhole(t types.Type, method string) bool {
	_, path, _ := types.LookupFieldOrMethod(t, true, nil, method)
	for range len(path) - 1 { // The last step of the path is the method itself.
		outer := t.Underlying().(*types.Struct)
		t = outer.Field(0).Type()
		if kind := ir.KindOf(t); outer.NumFields() > 1 || kind == ir.KindPointer || kind == ir.KindInterface {
			return false
		}
	}
	return true
}
