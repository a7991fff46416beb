package adopt

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A wrapper is a function that compiles a pattern which its callers give. If it only returns the regex, each
// call is a site of its own. Any other keeps its code, such as a sync.Once, and gets a regex in place of the pattern.

// functionAround returns the declared function that holds a site, or nil.
func (t *target) functionAround(s *site) *types.Func {
	if declaration, ok := enclosing(s.cursor, (*ast.FuncDecl)(nil)); ok {
		return t.TypesInfo.Defs[declaration.Node().(*ast.FuncDecl).Name].(*types.Func)
	}
	return nil
}

// callersToMove returns the uses of a function that only returns a site's regex, if the pattern of any can be worked out.
func (t *target) callersToMove(s *site) []inspector.Cursor {
	function := t.functionAround(s)
	isLast := s.cursor.ParentEdgeKind() == edge.ReturnStmt_Results && s.cursor.Parent().Parent().ParentEdgeKind() == edge.FuncDecl_Body
	if !isLast || s.returnsError() || function.Signature().Recv() != nil || !t.leadsToKnownCall(function, nil) {
		return nil
	}
	return t.uses[function]
}

// leadsToKnownCall reports whether some call of a function can be worked out, directly or through the function around that call.
func (t *target) leadsToKnownCall(function *types.Func, path []*types.Func) bool {
	return !slices.Contains(path, function) && slices.ContainsFunc(t.uses[function], func(use inspector.Cursor) bool {
		if use.ParentEdgeKind() != edge.CallExpr_Fun {
			return false
		}
		if t.workOut(use.Parent().Node().(ast.Expr), nil, nil, nil).unknown == "" {
			return true
		}
		outer := t.functionAround(&site{cursor: use})
		return outer != nil && outer.Signature().Results().Len() == 1 && isRegexp(outer.Signature().Results().At(0).Type()) &&
			t.leadsToKnownCall(outer, append(path, function))
	})
}

// planWrapper moves a site whose pattern comes from one parameter, if all callers give known ones.
func (t *target) planWrapper(s *site) {
	function := t.functionAround(s)
	if function == nil || len(t.uses[function]) == 0 {
		return
	}
	inPattern := func(use inspector.Cursor) bool { return within(use.Node().Pos(), s.source) }
	params := slices.Collect(function.Signature().Params().Variables())
	index := slices.IndexFunc(params, func(v *types.Var) bool { return slices.ContainsFunc(t.uses[v], inPattern) })
	if index < 0 || !types.Identical(params[index].Type(), types.Typ[types.String]) || len(t.writes(params[index])) > 0 {
		return
	}
	parameter := params[index]
	// Elsewhere its String can stand in for it, if it is the whole pattern and no other regex is made from it.
	for _, use := range t.uses[parameter] {
		if !inPattern(use) && (t.objectOf(s.source) != parameter || t.isInOtherPattern(use)) {
			return
		}
	}
	if reason := t.whySignatureStays(function); reason != "" {
		s.reason = "its pattern is a parameter, and " + reason
		return
	}
	var moves []*move
	var inTests []ast.Expr
	for _, use := range t.uses[function] {
		if use.ParentEdgeKind() == edge.SelectorExpr_Sel {
			use = use.Parent()
		}
		call, _ := use.Parent().Node().(*ast.CallExpr)
		if use.ParentEdgeKind() != edge.CallExpr_Fun || len(call.Args) <= index || t.isMethodExpression(call.Fun) {
			s.reason = fmt.Sprintf("its pattern is a parameter, and %s is not plainly called at %s", function.Name(), t.where(use.Node()))
			return
		}
		argument := call.Args[index]
		m := &move{site: s, cursor: t.cursorOf(argument), source: argument, pattern: t.workOut(s.source, parameter, argument, nil)}
		file, refused := t.fileAt(call.Pos()), m.parse()
		switch reason := cmp.Or(refused, t.whyNotEdited(file)); {
		case reason == "":
			moves = append(moves, m)
		case refused == "" && t.isTest(file) && t.objectOf(s.source) == parameter:
			inTests = append(inTests, argument)
		default:
			s.reason = fmt.Sprintf("for the call of %s at %s, %s", function.Name(), t.where(call), reason)
			return
		}
	}
	if moves != nil {
		s.parameter, s.moves, s.inTests, s.reason = parameter, moves, inTests, ""
	}
}

func (t *target) isInOtherPattern(use inspector.Cursor) bool {
	for call := range use.Enclosing((*ast.CallExpr)(nil)) {
		if slices.ContainsFunc(compilers, func(name string) bool { return t.calleeName(call.Node()) == "regexp."+name }) {
			return true
		}
	}
	return false
}

// rewriteWrapper gives a wrapper's parameter the type of regexes, and each call its regex.
func (r *rewriter) rewriteWrapper(s *site, all []*site) {
	name := r.nameOf(s.parameter)
	field := name.Parent().Node().(*ast.Field)
	_, index := name.ParentEdge()
	isBefore := func(other *site) bool {
		return other.parameter != nil && other.parameter.Pos() == field.Names[index-1].Pos()
	}
	if index > 0 && !slices.ContainsFunc(all, isBefore) {
		r.insert(field.Names[index-1].End(), " "+r.textOf(field.Type))
	}
	if index < len(field.Names)-1 {
		r.insert(name.Node().End(), " "+r.interfaceName())
	} else {
		r.replace(field.Type, r.interfaceName())
	}
	for _, use := range r.uses[s.parameter] {
		if !within(use.Node().Pos(), s.source) {
			r.replace(use.Node(), s.parameter.Name()+".String()")
			r.methods = append(r.methods, "String")
		}
	}
	if s.onlyMatches() {
		r.methods = append(r.methods, s.function)
	} else {
		for _, h := range r.holders[s.call].reach() {
			r.methods = append(r.methods, h.methods...)
		}
	}
	for _, m := range s.moves {
		r.replace(m.source, m.name)
	}
	for _, pattern := range s.inTests {
		r.insert(pattern.Pos(), "regexp.MustCompile(")
		r.insert(pattern.End(), ")")
		r.editorAt(pattern.Pos()).needsRegexp = true
	}
}
