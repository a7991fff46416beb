package lower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

const loosePackage = hir.Runtime + "/loose"

// A sorter lowers the `order by` of one fold. The loop computes the keys of each element once, into
// a list beside the values. The runtime's SortBy then sorts the values with a generated function
// that compares keys. For `order by l.net desc, l.sku` that is:
//
//	type sortKeys struct { net exact.Decimal; sku string }
//
//	func sortsBefore(a, b *sortKeys) bool {
//		if a.net != b.net { return b.net.Less(a.net) }
//		return a.sku < b.sku
//	}
type sorter struct {
	*function
	fold    *ir.Fold
	fields  []*hir.Var // the name and the type of each key
	keyType types.Type // a struct of fields, or the type of the only key
	keys    *hir.Var   // the list of keys
	orders  []*hir.Var // for each key of type any, its loose.Order; nil for other keys
}

// newSorter declares the variables for sorting e. room is as for [function.newList].
func (f *function) newSorter(e *ir.Fold, room hir.Expr) *sorter {
	s := &sorter{function: f, fold: e, orders: make([]*hir.Var, len(e.Order))}
	for i, key := range e.Order {
		field := &hir.Var{Name: nameFor(key.Value), Type: key.Value.Type()}
		for token.IsKeyword(field.Name) || field.Name == "_" || slices.ContainsFunc(s.fields, func(other *hir.Var) bool { return other.Name == field.Name }) {
			field.Name += "Key"
		}
		if ir.KindOf(field.Type) == ir.KindInterface {
			order := &hir.Composite{Type: &hir.Name{Path: loosePackage, Name: "Order"}, Elems: []hir.Elem{{Field: "Path", Value: hir.String(key.Value.Base().Quote())}}}
			s.orders[i] = f.define("order", types.NewPointer(order.Type), hir.Address(order))
			field.Type = &hir.Name{Path: loosePackage, Name: "SortKey"}
		}
		s.fields = append(s.fields, field)
	}
	s.keyType = s.fields[0].Type
	if len(s.fields) > 1 {
		keys := &hir.Struct{Name: &hir.Symbol{Name: s.helperName("SortKeys")}, Fields: s.fields, Doc: []string{"$name holds the keys of `" + s.source() + "`."}}
		f.owner.Structs = append(f.owner.Structs, keys)
		s.keyType = keys.Name
	}
	s.keys = f.newList("keys", types.NewSlice(s.keyType), room)
	return s
}

// helperName returns a name for a declaration that belongs to the function being lowered.
func (s *sorter) helperName(suffix string) string { return ir.Uncapitalized(s.fn.Name.Name) + suffix }

// source returns the `order by` clause, for comments.
func (s *sorter) source() string {
	var keys []string
	for _, key := range s.fold.Order {
		keys = append(keys, key.Value.Base().Quote())
		if key.Descending {
			keys[len(keys)-1] += " desc"
		}
	}
	return "order by " + strings.Join(keys, ", ")
}

// addKeys emits the code that computes the keys of the current element, and appends them to s.keys.
func (s *sorter) addKeys() {
	var sources []ir.Expr
	for _, key := range s.fold.Order {
		sources = append(sources, key.Value)
	}
	all := &hir.Composite{Type: s.keyType}
	for i, value := range s.values(sources...) {
		source := sources[i]
		unordered := support("Cause", hir.String(source.Base().Quote()+" is NaN, which has no place in an order"))
		switch ir.KindOf(source.Type()) {
		case ir.KindFloat:
			value = s.variable(s.repeatable(value, source), source)
			s.require(source, support("IsNaN", value), unordered)
		case ir.KindReal:
			value = s.save(value, source)
			s.require(source, hir.CallTo(hir.Runtime+"/exact", "IsNaN", value), unordered)
		case ir.KindInterface:
			value = s.define("key", s.fields[i].Type, hir.Effect(s.orders[i], "Key", stored(value, source.Type())))
			s.requireOrdered(i)
		}
		all.Elems = append(all.Elems, hir.Elem{Field: s.fields[i].Name, Value: value})
	}
	if len(all.Elems) == 1 {
		s.emit(appendTo(s.keys, all.Elems[0].Value))
	} else {
		s.emit(appendTo(s.keys, all))
	}
}

// requireOrdered emits a check that all comparisons so far of key number i, which has the type any, have succeeded.
func (s *sorter) requireOrdered(i int) {
	err := hir.Field(s.orders[i], "Err")
	s.require(s.fold.Order[i].Value, hir.Op(err, token.NEQ, hir.Nil), err)
}

// sort emits the call that sorts list by the keys.
func (s *sorter) sort(list *hir.Var) {
	call := support("SortBy", list, s.keys, s.comparison())
	call.Effects = true
	s.emit(&hir.Do{Call: call})
	for i, order := range s.orders {
		if order != nil {
			s.requireOrdered(i)
		}
	}
}

// comparison declares the function that says whether one element's keys come before another's, and returns its name.
func (s *sorter) comparison() *hir.Symbol {
	a, b := &hir.Var{Name: "a", Type: types.NewPointer(s.keyType)}, &hir.Var{Name: "b", Type: types.NewPointer(s.keyType)}
	fn := &hir.Func{
		Name: &hir.Symbol{Name: s.helperName("SortsBefore")}, Params: []*hir.Var{a, b}, Results: []types.Type{ir.Bool},
		Doc: []string{"$name reports whether a comes before b in `" + s.source() + "`."},
	}
	for i, key := range s.fold.Order {
		x, y := hir.Deref(a), hir.Deref(b)
		if len(s.fields) > 1 {
			x, y = hir.Field(a, s.fields[i].Name), hir.Field(b, s.fields[i].Name)
		}
		if key.Descending {
			x, y = y, x
		}
		differ, less := keyTests(ir.KindOf(key.Value.Type()), x, y)
		var decide hir.Stmt = &hir.Return{Values: []hir.Expr{less}}
		if i < len(s.fields)-1 {
			decide = &hir.If{Cond: differ, Then: []hir.Stmt{decide}}
		}
		fn.Body = append(fn.Body, decide)
	}
	s.owner.Funcs = append(s.owner.Funcs, fn)
	return fn.Name
}

// keyTests returns the conditions x != y and x < y for two sort keys of this kind, neither of which is NaN.
func keyTests(kind ir.Kind, x, y hir.Expr) (differ, less hir.Expr) {
	receiver := x
	if pointer, ok := x.(*hir.Unary); ok { // Go follows the pointer to call a method
		receiver = pointer.X
	}
	switch kind {
	case ir.KindTime, ir.KindDate:
		return compareTimes(receiver, token.NEQ, y), compareTimes(receiver, token.LSS, y)
	case ir.KindDecimal:
		return hir.Op(x, token.NEQ, y), hir.CallMethod(receiver, "Less", y)
	case ir.KindReal, ir.KindInterface:
		sign := hir.CallMethod(receiver, "Compare", y)
		return hir.Op(sign, token.NEQ, hir.Int(0)), hir.Op(sign, token.LSS, hir.Int(0))
	}
	return hir.Op(x, token.NEQ, y), hir.Op(x, token.LSS, y)
}
