package adopt

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// missingMethods are those of *regexp.Regexp that a generated regex lacks.
var missingMethods = []string{"Longest", "Copy", "UnmarshalText", "LiteralPrefix", "MatchReader", "FindReaderIndex", "FindReaderSubmatchIndex"}

// traceFlow connects the package's holders. Any use that it does not know pins its holder.
func (t *target) traceFlow(sites []*site) {
	t.holders = map[place]*holder{}
	for _, s := range sites {
		if s.call != nil && !s.onlyMatches() {
			t.holders[s.call] = &holder{neverNil: !s.returnsError()}
			if t.whyNotEdited(s.file) != "" {
				t.holders[s.call].pin(t.neededAt(s.call))
			}
		}
	}
	for cursor := range t.root.Preorder() {
		t.traceDeclaration(cursor.Node())
		t.traceWholeStructs(cursor.Node())
		if expr, ok := cursor.Node().(ast.Expr); ok && t.TypesInfo.Types[expr].IsValue() && cursor.ParentEdgeKind() != edge.CallExpr_Fun {
			given := t.TypesInfo.TypeOf(expr)
			results, isTuple := given.(*types.Tuple)
			if !isTuple {
				results = types.NewTuple(types.NewParam(token.NoPos, nil, "", given))
			}
			for i := range results.Len() {
				if held := results.At(i).Type(); holdsRegexp(held) {
					t.traceUse(use{cursor, t.holderOf(expr, i), held, i, isTuple})
				}
			}
		}
	}
}

// traceDeclaration ties what a node declares to the type that it is declared with.
func (t *target) traceDeclaration(node ast.Node) {
	declare := func(object types.Object, written ast.Expr, reason string) {
		if dots, ok := written.(*ast.Ellipsis); ok {
			written = dots.Elt
		}
		if object != nil && written != nil && holdsRegexp(object.Type()) {
			h := t.holderOfObject(object, written)
			h.tie(t.holderOfType(written))
			h.pin(reason)
		}
	}
	declareAll := func(variables []*types.Var, reason func() string, lists ...*ast.FieldList) {
		if slices.ContainsFunc(variables, func(v *types.Var) bool { return holdsRegexp(v.Type()) }) {
			for i, written := range fieldTypes(lists...) {
				declare(variables[i], written, reason())
			}
		}
	}
	switch node := node.(type) {
	case *ast.ValueSpec:
		for _, name := range node.Names {
			declare(t.TypesInfo.Defs[name], node.Type, "")
		}
	case *ast.TypeSpec:
		reason := ""
		if isRegexp(t.TypesInfo.TypeOf(node.Type)) && !node.Assign.IsValid() {
			reason = t.neededAt(node)
		}
		declare(t.TypesInfo.Defs[node.Name], node.Type, reason)
	case *ast.StructType:
		fields := slices.Collect(t.TypesInfo.TypeOf(node).(*types.Struct).Fields())
		declareAll(fields, func() string { return t.whyFieldsStay(node) }, node.Fields)
	case *ast.InterfaceType:
		for method := range t.TypesInfo.TypeOf(node).(*types.Interface).ExplicitMethods() {
			for _, v := range variablesOf(method.Signature()) {
				t.holderOfObject(v, node).pin(fmt.Sprintf("%s is a method of the interface at %s", method.Name(), t.where(node)))
			}
		}
	case *ast.FuncLit:
		declareAll(variablesOf(t.TypesInfo.TypeOf(node).(*types.Signature)), func() string { return "" }, node.Type.Params, node.Type.Results)
	case *ast.FuncDecl:
		function := t.TypesInfo.Defs[node.Name].(*types.Func)
		declareAll(variablesOf(function.Signature()), func() string { return t.whySignatureStays(function) }, node.Type.Params, node.Type.Results)
		if receiver := function.Signature().Recv(); receiver != nil {
			declare(receiver, node.Recv.List[0].Type, "")
		}
	}
}

// fieldTypes returns the type of each variable that some lists declare.
func fieldTypes(lists ...*ast.FieldList) (written []ast.Expr) {
	for _, list := range lists {
		if list != nil {
			for _, field := range list.List {
				written = append(written, slices.Repeat([]ast.Expr{field.Type}, max(len(field.Names), 1))...)
			}
		}
	}
	return written
}

// whyFieldsStay finds another struct with the same fields, since one may be assigned or converted to the other.
func (t *target) whyFieldsStay(written *ast.StructType) string {
	// Tables in two functions often look alike, and never meet.
	bodyAround := func(cursor inspector.Cursor) (body ast.Node) {
		for block := range cursor.Enclosing((*ast.BlockStmt)(nil)) {
			body = block.Node()
		}
		return body
	}
	own := bodyAround(t.cursorOf(written))
	for other := range t.root.Preorder((*ast.StructType)(nil)) {
		mayMeet := other.Node() != written && (own == nil || bodyAround(other) == nil || bodyAround(other) == own)
		if mayMeet && types.IdenticalIgnoreTags(t.TypesInfo.TypeOf(written), t.TypesInfo.TypeOf(other.Node().(ast.Expr))) {
			return "its struct must stay like the one at " + t.where(other.Node())
		}
	}
	return ""
}

// A use is an expression, or one result of a call, that holds regexes.
type use struct {
	inspector.Cursor
	from    *holder
	held    types.Type
	result  int
	isTuple bool
}

// send lets the regexes of a use go to another holder. A lone regex fits an interface; a slice of them fits only its own type.
func (u use) send(to *holder) {
	if isRegexp(u.held) {
		u.from.flowTo(to)
	} else {
		u.from.tie(to)
	}
}

// store is send for a place that may be of any type, such as an interface, from which a *regexp.Regexp could be taken back.
func (t *target) store(u use, placeType types.Type, to func() *holder) {
	if holdsRegexp(placeType) {
		u.send(to())
	} else {
		u.from.pin(t.neededAt(u.Node()))
	}
}

func (t *target) traceUse(u use) {
	kind, index := u.ParentEdge()
	index += u.result
	switch parent := u.Parent().Node(); kind {
	case edge.ParenExpr_X, edge.IndexExpr_X, edge.SliceExpr_X, edge.UnaryExpr_X, edge.SendStmt_Chan,
		edge.AssignStmt_Lhs, edge.RangeStmt_Key, edge.RangeStmt_Value, edge.ExprStmt_X, edge.GoStmt_Call, edge.DeferStmt_Call:
	case edge.StarExpr_X:
		if isRegexp(u.held) {
			u.from.pin(t.neededAt(parent))
		}
	case edge.SelectorExpr_X:
		if isRegexp(u.held) {
			t.noteMethod(u.from, parent.(*ast.SelectorExpr))
		}
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		if test := parent.(*ast.BinaryExpr); !t.TypesInfo.Types[test.X].IsNil() && !t.TypesInfo.Types[test.Y].IsNil() {
			u.from.pin("it is compared at " + t.where(test))
		} else if isRegexp(u.held) {
			u.from.nilTests = append(u.from.nilTests, test)
		}
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values:
		left, _ := sides(parent)
		t.assign(u, left[index])
	case edge.RangeStmt_X:
		for _, left := range []ast.Expr{parent.(*ast.RangeStmt).Key, parent.(*ast.RangeStmt).Value} {
			if left != nil && holdsRegexp(t.TypesInfo.TypeOf(left)) {
				t.assign(use{u.Cursor, u.from, t.TypesInfo.TypeOf(left), 0, true}, left)
			} else if left != nil && parent.(*ast.RangeStmt).Tok == token.ASSIGN {
				u.from.pin(t.neededAt(left))
			}
		}
	case edge.SendStmt_Value:
		channel := parent.(*ast.SendStmt).Chan
		t.store(u, t.TypesInfo.TypeOf(channel), func() *holder { return t.holderOf(channel, 0) })
	case edge.ReturnStmt_Results:
		u.send(t.holderOfObject(t.signatureAround(u.Parent()).Results().At(index), u.Node()))
	case edge.CompositeLit_Elts:
		t.traceElement(u, parent.(*ast.CompositeLit), index, nil)
	case edge.KeyValueExpr_Value:
		t.traceElement(u, u.Parent().Parent().Node().(*ast.CompositeLit), 0, parent.(*ast.KeyValueExpr).Key)
	case edge.CallExpr_Args:
		t.traceArgument(u, parent.(*ast.CallExpr), index)
	default:
		u.from.pin(t.neededAt(u.Node()))
	}
}

func (t *target) noteMethod(h *holder, selector *ast.SelectorExpr) {
	if method := selector.Sel.Name; slices.Contains(missingMethods, method) {
		h.pin(fmt.Sprintf("%s is called on it at %s, and generated regexes lack that method", method, t.where(selector)))
	} else {
		h.methods = append(h.methods, method)
	}
}

func (t *target) signatureAround(cursor inspector.Cursor) *types.Signature {
	function, _ := enclosing(cursor, (*ast.FuncDecl)(nil), (*ast.FuncLit)(nil))
	if declaration, ok := function.Node().(*ast.FuncDecl); ok {
		return t.TypesInfo.Defs[declaration.Name].(*types.Func).Signature()
	}
	return t.TypesInfo.TypeOf(function.Node().(ast.Expr)).(*types.Signature)
}

func (t *target) assign(u use, left ast.Expr) {
	spec, isSpec := u.Parent().Node().(*ast.ValueSpec)
	hasType := isSpec && spec.Type != nil
	if isBlank(left) && !hasType {
		return
	}
	t.store(u, t.TypesInfo.TypeOf(left), func() *holder { return t.holderOf(left, 0) })
	t.noteSetByTest(u, t.objectOf(left))
	name, _ := left.(*ast.Ident)
	variable := t.TypesInfo.Defs[name]
	if variable == nil || !isRegexp(variable.Type()) {
		return
	}
	switch h := t.holderOf(left, 0); {
	case len(t.writes(variable)) == 0:
		h.neverNil = u.from.neverNil
	case u.isTuple && !hasType:
		h.pin(t.neededAt(left))
	case !hasType:
		h.inferredFrom = u.Node().(ast.Expr)
	}
}

// noteSetByTest pins a field of the program that a test fills in. Tests compare such structs deeply
// with those that the program made, and a generated regex never equals a *regexp.Regexp.
func (t *target) noteSetByTest(u use, object types.Object) {
	if field, ok := object.(*types.Var); ok && field.IsField() && field.Pkg() == t.Types && t.isTest(t.fileAt(u.Node().Pos())) && !t.isTest(t.fileAt(field.Pos())) {
		t.holderOfObject(field, u.Node()).pin(fmt.Sprintf("a test fills in %s at %s, and may compare it", field.Name(), t.where(u.Node())))
	}
}

func (t *target) traceElement(u use, literal *ast.CompositeLit, index int, key ast.Expr) {
	built := t.TypesInfo.TypeOf(literal).Underlying()
	if pointer, ok := built.(*types.Pointer); ok { // as in []*T{{…}}
		built = pointer.Elem().Underlying()
	}
	fields, isStruct := built.(*types.Struct)
	if !isStruct {
		t.store(u, built, func() *holder { return t.holderOf(literal, 0) })
		return
	}
	var field types.Object = fields.Field(index)
	if key != nil {
		field = t.objectOf(key)
	}
	u.send(t.holderOfObject(field, u.Node()))
	t.noteSetByTest(u, field)
}

func (t *target) traceArgument(u use, call *ast.CallExpr, index int) {
	name := t.calleeName(call)
	callee, isDeclared := typeutil.Callee(t.TypesInfo, call).(*types.Func)
	signature, _ := t.TypesInfo.TypeOf(call.Fun).Underlying().(*types.Signature)
	switch {
	case index == 0 && (t.passesTypeOn(call) || slices.Contains([]string{"len", "cap", "clear", "close", "copy", "delete"}, name)):
		if name == "copy" {
			u.from.tie(t.holderOf(call.Args[1], 0))
		}
	case name == "append" || name == "copy":
		t.store(u, t.TypesInfo.TypeOf(call.Args[0]), func() *holder { return t.holderOf(call.Args[0], 0) })
	case isDeclared && isRegexp(u.held) && t.printsAsText(callee, call):
	case t.isMethodExpression(call.Fun): // whose arguments start with the receiver
		u.from.pin(t.neededAt(u.Node()))
	case isDeclared:
		params := callee.Signature().Params()
		u.send(t.holderOfObject(params.At(min(index, params.Len()-1)), u.Node()))
	case t.TypesInfo.Types[call.Fun].IsValue() && signature != nil:
		parameter := signature.Params().At(min(index, signature.Params().Len()-1))
		t.store(u, parameter.Type(), func() *holder { return t.holderOf(call.Fun, 0) })
	default:
		u.from.pin(t.neededAt(u.Node()))
	}
}

// revealingVerb finds the verbs of fmt that print more of a regex than its String.
var revealingVerb = regexp.MustCompile(`%[^a-zA-Z%]*(?:[Tpw]|#[^a-zA-Z%]*v)`)

// printsAsText reports whether a call does nothing with a regex but print its pattern.
func (t *target) printsAsText(callee *types.Func, call *ast.CallExpr) bool {
	if callee.Pkg() == nil || !slices.Contains([]string{"fmt", "log", "testing"}, callee.Pkg().Path()) || !callee.Signature().Variadic() || strings.Contains(callee.Name(), "can") {
		return false
	}
	if !strings.HasSuffix(callee.Name(), "f") {
		return true
	}
	format := t.TypesInfo.Types[call.Args[max(min(callee.Signature().Params().Len()-2, len(call.Args)-1), 0)]].Value
	return format != nil && format.Kind() == constant.String && !revealingVerb.MatchString(constant.StringVal(format))
}
