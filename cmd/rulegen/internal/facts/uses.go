package facts

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// packages are those that an expression can name with no import.
var packages = map[string]string{
	"math": "math", "bits": "math/bits", "path": "path", "slices": "slices", "strconv": "strconv",
	"strings": "strings", "time": "time", "unicode": "unicode", "url": "net/url", "utf8": "unicode/utf8",
}

// Facts are the members of a JSON object as an expression uses them.
type Facts struct {
	root     *shape
	imports  map[string]bool
	called   map[string]bool // names used as functions or packages, which a fact must not hide
	declared declarations
}

// New takes the types of facts from object, which may be nil. JSON leaves some
// of them open, and the expression settles those: whether an object is a record
// or a map, what may be missing, and the type of a null or of an empty list's
// elements. New returns the expression respelled to fit, as a.b for a["b"].
func New(object *driver.Node, expr syntax.Expr) (*Facts, syntax.Expr) {
	f := &Facts{root: &shape{kind: record}, imports: map[string]bool{}, called: map[string]bool{}}
	if object != nil {
		f.root = shapeOf(object, false)
	}
	// A later use can make a map of an object, so the second visit does the respelling.
	for range 2 {
		f.visit(&expr, nil, false)
	}
	return f, expr
}

// factPrefix sets a fact apart from a function or package of its name, as in count(x > count for x in xs).
const factPrefix = "."

// nameOf returns the name by which the checker knows a fact.
func (f *Facts) nameOf(key string) string {
	if f.called[key] {
		return factPrefix + key
	}
	return key
}

// Imports returns the paths of the packages that the expression names.
func (f *Facts) Imports() []string { return slices.Sorted(maps.Keys(f.imports)) }

// A scope is the variables of the comprehensions around an expression.
type scope struct {
	outer *scope
	name  string
	shape *shape
}

func (s *scope) lookup(name string) *scope {
	for s != nil && s.name != name {
		s = s.outer
	}
	return s
}

// visit returns the shape of *at, or a new unknown one where that is no matter.
// The parts of a guarded path may be missing.
func (f *Facts) visit(at *syntax.Expr, in *scope, guarded bool) *shape {
	switch e := (*at).(type) {
	case *syntax.BoolLit:
		return &shape{kind: boolean}
	case *syntax.IntLit:
		return &shape{kind: integer}
	case *syntax.DecimalLit:
		return &shape{kind: fraction}
	case *syntax.StringLit:
		return &shape{kind: text}
	case *syntax.Interpolation:
		for i := range e.Parts {
			f.visit(&e.Parts[i], in, false)
		}
		return &shape{kind: text}
	case *syntax.Comprehension:
		return &shape{kind: list, elem: f.loop(e, in)}
	case *syntax.Paren:
		return f.visit(&e.X, in, guarded)
	case *syntax.Name:
		if variable := in.lookup(e.Value); variable != nil {
			variable.shape.optional = variable.shape.optional || guarded
			return variable.shape
		}
		name := strings.TrimPrefix(e.Value, factPrefix)
		if f.root.fields[name] != nil {
			e.Value = f.nameOf(name)
		}
		return f.root.member(name, guarded)
	case *syntax.Selector:
		return f.selector(at, e, in, guarded)
	case *syntax.Index:
		return f.index(at, e, in, guarded)
	case *syntax.Binary:
		return f.binary(e, in, guarded)
	case *syntax.Unary:
		x := f.visit(&e.X, in, false)
		if e.Op == syntax.OpNot {
			x.assume(boolean)
		}
		return &shape{kind: x.kind}
	case *syntax.Conditional:
		f.visit(&e.Cond, in, false).assume(boolean)
		return agree(f.visit(&e.Then, in, false), f.visit(&e.Else, in, false))
	case *syntax.List:
		elem := new(shape)
		for i := range e.Elems {
			elem = agree(f.visit(&e.Elems[i], in, false), elem)
		}
		return &shape{kind: list, elem: elem}
	case *syntax.Record:
		for _, entry := range e.Entries {
			f.visit(&entry.Value, in, false)
		}
	case *syntax.Call:
		f.call(e, in)
	}
	return new(shape)
}

// assume settles the kind of a shape that the JSON left open.
func (s *shape) assume(k kind) {
	if s.kind != unknown {
		return
	}
	s.kind = k
	if k == list || k == dictionary {
		s.elem = new(shape)
	}
}

// agree gives an open shape the kind of the other, and returns a shape of that kind.
func agree(x, y *shape) *shape {
	x.assume(y.kind)
	y.assume(x.kind)
	if x.kind == list && y.kind == list {
		return &shape{kind: list, elem: agree(x.elem, y.elem)}
	}
	both := new(shape)
	both.assume(x.kind)
	return both
}

// loosenObjects makes loose values of two objects that are compared, or lists of them, since each would have a type of its own.
func loosenObjects(x, y *shape) {
	switch {
	case x == y:
	case x.kind == list && y.kind == list:
		loosenObjects(x.elem, y.elem)
	case x.kind >= record && y.kind >= record:
		*x, *y = shape{kind: mixed}, shape{kind: mixed}
	}
}

// member returns the shape under a key. A key that the JSON lacks is left for
// the checker to report, unless it is guarded or no object was seen at all.
func (s *shape) member(key string, guarded bool) *shape {
	if s.kind == unknown {
		s.kind, s.open = record, true
	}
	switch {
	case s.kind == dictionary:
		return s.elem
	case s.kind != record, s.fields[key] == nil && !guarded && !s.open:
		return new(shape)
	}
	member := s.field(key)
	member.optional = member.optional || guarded
	return member
}

func (f *Facts) selector(at *syntax.Expr, e *syntax.Selector, in *scope, guarded bool) *shape {
	if name, ok := e.X.(*syntax.Name); ok && packages[name.Value] != "" && in.lookup(name.Value) == nil {
		if fact := f.root.fields[name.Value]; fact == nil || fact.kind != record && fact.kind != dictionary && fact.kind != unknown {
			f.imports[packages[name.Value]], f.called[name.Value] = true, true
			return new(shape)
		}
	}
	x := f.visit(&e.X, in, guarded)
	if x.kind == dictionary {
		*at = &syntax.Index{Range: e.Range, X: e.X, Index: &syntax.StringLit{Range: e.Name.Range, Value: e.Name.Value}}
	}
	return x.member(e.Name.Value, guarded)
}

func (f *Facts) index(at *syntax.Expr, e *syntax.Index, in *scope, guarded bool) *shape {
	x, index := f.visit(&e.X, in, guarded), f.visit(&e.Index, in, false)
	if key, ok := e.Index.(*syntax.StringLit); ok && x.kind == record {
		*at = &syntax.Selector{Range: e.Range, X: e.X, Name: &syntax.Name{Range: key.Range, Value: key.Value}}
		return x.member(key.Value, guarded)
	}
	if index.kind == text {
		x.assume(dictionary)
	}
	return x.elements()
}

// elements treats s as a list or a map.
func (s *shape) elements() *shape {
	s.assume(list)
	s.toDictionary()
	if s.elem == nil {
		return new(shape)
	}
	return s.elem
}

func (f *Facts) binary(e *syntax.Binary, in *scope, guarded bool) *shape {
	_, leftNil := e.X.(*syntax.NilLit)
	_, rightNil := e.Y.(*syntax.NilLit)
	coalesce := e.Op == syntax.OpCoalesce
	x, y := f.visit(&e.X, in, coalesce || rightNil), f.visit(&e.Y, in, leftNil || coalesce && guarded)
	switch e.Op {
	case syntax.OpAnd, syntax.OpOr:
		x.assume(boolean)
		y.assume(boolean)
	case syntax.OpContains, syntax.OpStartsWith, syntax.OpEndsWith, syntax.OpSays, syntax.OpMatches:
		x.assume(text)
		y.assume(text)
	case syntax.OpIn:
		if y.only != nil && len(y.only.Children) > 0 {
			// As a map, an object with fields of several kinds would lose their types.
			keys := &syntax.List{Range: e.Y.Span()}
			for _, member := range y.only.Children {
				keys.Elems = append(keys.Elems, &syntax.StringLit{Range: keys.Range, Value: member.Key})
			}
			e.Y, y = keys, &shape{kind: list, elem: &shape{kind: text}}
		}
		elem := y.elements()
		if y.kind == list {
			agree(x, elem)
			loosenObjects(x, elem)
		} else if y.kind == dictionary {
			x.assume(text)
		}
	default:
		both := agree(x, y)
		if !e.Op.IsComparison() {
			return both
		}
		loosenObjects(x, y)
	}
	return &shape{kind: boolean}
}

// loop returns the shape of the value for each element.
func (f *Facts) loop(e *syntax.Comprehension, in *scope) *shape {
	inner := &scope{in, e.Var.Value, f.visit(&e.Over, in, false).elements()}
	if e.Filter != nil {
		f.visit(&e.Filter, inner, false).assume(boolean)
	}
	return f.visit(&e.Value, inner, false)
}

func (f *Facts) call(e *syntax.Call, in *scope) {
	var function string
	if name, ok := e.Func.(*syntax.Name); ok {
		function, f.called[name.Value] = name.Value, true
	} else {
		f.visit(&e.Func, in, false)
	}
	for i, arg := range e.Args {
		if loop, ok := arg.(*syntax.Comprehension); ok {
			value := f.loop(loop, in)
			if function == "any" || function == "all" || function == "count" {
				value.assume(boolean)
			}
			continue
		}
		arg := f.visit(&e.Args[i], in, false)
		switch function {
		case "len", "keys", "values":
			arg.elements()
		case "lower", "upper", "trim", "time", "date":
			arg.assume(text)
		}
	}
}
