package adopt

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A holder is a variable, field, parameter, result, named type or expression whose type has *regexp.Regexp
// in it. Holders form a graph along which regexes travel. All those that a moved regex can reach get an
// interface in place of that type, so one that cannot keeps the regex where it is.
type holder struct {
	next, previous []*holder
	pinned         string     // why its type must stay
	written        []ast.Expr // where its declaration says *regexp.Regexp
	methods        []string   // that are called on it
	nilTests       []ast.Node
	neverNil       bool
	// inferredFrom is the first value of a variable that is declared without a type and later gets others.
	inferredFrom ast.Expr
}

// A place is the object or the expression that a holder stands for.
type place interface{ Pos() token.Pos }

func (h *holder) pin(reason string) { h.pinned = cmp.Or(h.pinned, reason) }

func (h *holder) flowTo(other *holder) {
	h.next, other.previous = append(h.next, other), append(other.previous, h)
}

// tie makes two holders change together, as two slices must for one to be assigned to the other.
func (h *holder) tie(other *holder) {
	h.flowTo(other)
	other.flowTo(h)
}

// reach returns a holder and all that its values can get to, nearest first.
func (h *holder) reach() []*holder {
	reached, seen := []*holder{h}, map[*holder]bool{h: true}
	for i := 0; i < len(reached); i++ {
		for _, next := range reached[i].next {
			if !seen[next] {
				reached, seen[next] = append(reached, next), true
			}
		}
	}
	return reached
}

// whyTypeMatters returns why a generated regex cannot be put in a holder, or "".
func (t *target) whyTypeMatters(start *holder) string {
	reached := start.reach()
	for _, h := range reached {
		if h.pinned != "" {
			return h.pinned
		}
	}
	// An interface that holds a nil pointer is not nil.
	for _, h := range reached {
		mayBringNil := func(source *holder) bool { return !source.neverNil && !slices.Contains(reached, source) }
		if slices.ContainsFunc(h.previous, mayBringNil) {
			if tests := nilTestsAfter(h); tests != nil {
				return fmt.Sprintf("it shares a place with a *regexp.Regexp that may be nil, which is tested at %s", t.where(tests[0]))
			}
		}
	}
	return ""
}

func nilTestsAfter(start *holder) (tests []ast.Node) {
	for _, h := range start.reach() {
		tests = append(tests, h.nilTests...)
	}
	return tests
}

// holdsRegexp reports whether a type has *regexp.Regexp in it. A struct does not count: its fields are holders of their own.
func holdsRegexp(t types.Type, outer ...types.Type) bool {
	if t == nil || slices.Contains(outer, t) {
		return false
	}
	holds := func(inner types.Type) bool { return holdsRegexp(inner, append(outer, t)...) }
	switch u := t.Underlying().(type) {
	case *types.Map:
		return holds(u.Key()) || holds(u.Elem())
	case interface{ Elem() types.Type }:
		return isRegexp(t.Underlying()) || holds(u.Elem())
	case *types.Signature:
		return holds(u.Params()) || holds(u.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(u.Variables()), func(v *types.Var) bool { return holds(v.Type()) })
	}
	return false
}

// holderAt returns the holder of a place, and whether it is new.
func (t *target) holderAt(at place) (h *holder, isNew bool) {
	if t.holders[at] == nil {
		t.holders[at], isNew = &holder{}, true
	}
	return t.holders[at], isNew
}

func (t *target) neededAt(node ast.Node) string {
	return "it is needed as a *regexp.Regexp at " + t.where(node)
}

// holderOfObject returns the holder of a variable or a named type. use is the code that mentions it.
func (t *target) holderOfObject(object types.Object, use ast.Node) *holder {
	variable, isVariable := object.(*types.Var)
	if isVariable {
		object = variable.Origin()
	}
	if object == nil || object.Pkg() != t.Types || !holdsRegexp(object.Type()) {
		return &holder{pinned: t.neededAt(use)}
	}
	h, isNew := t.holderAt(object)
	switch name := object.Name(); {
	case !isNew:
	case isVariable && t.isGlobal(object) && isRegexp(object.Type()):
		t.noteUnseenUses(h, object)
	case t.isPublic(object) || isVariable && variable.IsField() && object.Exported():
		h.pin(name + " is exported, so its type must stay")
	case t.isGlobal(object) || isVariable && variable.IsField():
		h.pin(t.whyUnseen(name))
	}
	return h
}

// holderOf returns the holder of an expression, or of one of the results of a call.
func (t *target) holderOf(expr ast.Expr, result int) *holder {
	switch expr := expr.(type) {
	case *ast.ParenExpr:
		return t.holderOf(expr.X, result)
	case *ast.IndexExpr:
		return t.holderOf(expr.X, 0)
	case *ast.SliceExpr:
		return t.holderOf(expr.X, 0)
	case *ast.StarExpr:
		return t.holderOf(expr.X, 0)
	case *ast.UnaryExpr:
		if holdsRegexp(t.TypesInfo.TypeOf(expr.X)) {
			return t.holderOf(expr.X, 0)
		}
	case *ast.Ident, *ast.SelectorExpr:
		if function, ok := t.objectOf(expr).(*types.Func); ok {
			return t.holderOfFunction(expr, function.Origin().Signature())
		}
		return t.holderOfObject(t.objectOf(expr), expr)
	case *ast.FuncLit:
		return t.holderOfFunction(expr, t.TypesInfo.TypeOf(expr).(*types.Signature))
	case *ast.CompositeLit:
		if expr.Type != nil {
			return t.holderOfType(expr.Type)
		}
		outer, _ := enclosing(t.cursorOf(expr).Parent(), (*ast.CompositeLit)(nil))
		return t.holderOf(outer.Node().(ast.Expr), 0)
	case *ast.CallExpr:
		return t.holderOfCall(expr, result)
	}
	return &holder{pinned: t.neededAt(expr)}
}

func (t *target) holderOfCall(call *ast.CallExpr, result int) *holder {
	name := t.calleeName(call)
	if h := t.holders[call]; h != nil { // a site
		return h
	}
	if name == "make" || name == "new" {
		return t.holderOfType(call.Args[0])
	}
	if t.passesTypeOn(call) {
		return t.holderOf(call.Args[0], 0)
	}
	if callee, ok := typeutil.Callee(t.TypesInfo, call).(*types.Func); ok {
		return t.holderOfObject(callee.Signature().Results().At(result), call)
	}
	if t.TypesInfo.Types[call.Fun].IsValue() {
		return t.holderOf(call.Fun, 0)
	}
	return &holder{pinned: t.neededAt(call)}
}

// passesTypeOn reports whether a call of the standard library returns whichever type its first argument has.
func (t *target) passesTypeOn(call *ast.CallExpr) bool {
	return lastName(call.Fun) != "" && slices.Contains([]string{"append", "sync.OnceValue", "sync.OnceValues", "slices.Clone", "maps.Clone"}, t.calleeName(call))
}

// holderOfFunction returns the holder of a function that is used as a value, whose whole signature then changes at once.
func (t *target) holderOfFunction(expr ast.Expr, signature *types.Signature) *holder {
	h, isNew := t.holderAt(expr)
	if !isNew {
		return h
	}
	for _, v := range variablesOf(signature) {
		if holdsRegexp(v.Type()) {
			h.tie(t.holderOfObject(v, expr))
		}
	}
	if len(h.next) == 0 || signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0 {
		h.pin(t.neededAt(expr))
	}
	return h
}

func variablesOf(signature *types.Signature) []*types.Var {
	return slices.AppendSeq(slices.Collect(signature.Params().Variables()), signature.Results().Variables())
}

// holderOfType returns the holder of a type as it is written at one place.
func (t *target) holderOfType(written ast.Expr) *holder {
	h, isNew := t.holderAt(written)
	if !isNew {
		return h
	}
	if ast.IsGenerated(t.fileAt(written.Pos())) || !slices.Contains(t.GoFiles, t.pathOf(written)) {
		h.pin("its type is written in a generated file, at " + t.where(written))
	}
	if !t.TypesInfo.Types[written].IsType() {
		h.pin(t.neededAt(written))
	}
	ast.Inspect(written, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.StructType, *ast.InterfaceType:
			return false
		case *ast.IndexExpr, *ast.IndexListExpr:
			h.pin(t.neededAt(node))
		case *ast.MapType:
			if holdsRegexp(t.TypesInfo.TypeOf(node.Key)) {
				h.pin("it is the key of a map at " + t.where(node))
			}
		case *ast.StarExpr:
			if isRegexp(t.TypesInfo.TypeOf(node)) {
				h.written = append(h.written, node)
			}
		case *ast.Ident:
			if named, ok := t.TypesInfo.Uses[node].(*types.TypeName); ok && holdsRegexp(named.Type()) {
				h.tie(t.holderOfObject(named, node))
			}
		}
		return true
	})
	return h
}
