package adopt

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// Editing the Go that a pattern was worked out from must never do nothing. So a piece that only moved
// patterns use goes with them, and a pattern that shares a piece with code that stays gets a guard.

// settlePieces decides which moves are guarded, and returns the pieces that leave the Go files.
func (t *target) settlePieces(sites []*site) map[types.Object]bool {
	moves := movesOf(sites)
	leaving := map[types.Object]bool{}
	for _, m := range moves {
		m.guarded = m.hidesConstant
		for _, piece := range m.pieces {
			if !leaving[piece] && t.canRemove(piece) {
				leaving[piece] = true
			}
		}
	}
	for settled := false; !settled; {
		var removed []ast.Node
		for _, m := range moves {
			m.guarded = m.guarded || slices.ContainsFunc(m.pieces, func(piece types.Object) bool { return !leaving[piece] && !t.addsNothing(piece) })
			if !m.guarded {
				removed = append(removed, m.source, m.site.source)
			}
		}
		for piece := range leaving {
			removed = append(removed, t.declarationOf(piece).Node())
		}
		survives := func(use inspector.Cursor) bool {
			return !slices.ContainsFunc(removed, func(node ast.Node) bool { return within(use.Node().Pos(), node) })
		}
		before := len(leaving)
		maps.DeleteFunc(leaving, func(piece types.Object, _ bool) bool { return slices.ContainsFunc(t.uses[piece], survives) })
		settled = len(leaving) == before
	}
	for _, m := range moves {
		if _, ok := t.guardPlace(m); m.guarded && !ok {
			m.site.reason = "its pattern is made from code that stays, and there is no place to check that the two agree"
			return t.settlePieces(sites)
		}
	}
	return leaving
}

func (t *target) canRemove(piece types.Object) bool {
	declaration := t.declarationOf(piece)
	if t.isPublic(piece) || isRegexp(piece.Type()) || t.whyNotEdited(t.fileAt(piece.Pos())) != "" {
		return false
	}
	if t.isGlobal(piece) && (t.whyUnseen(piece.Name()) != "" || t.rulesWords[piece.Name()] != "") {
		return false
	}
	if group, ok := declaration.Parent().Node().(*ast.GenDecl); ok && group.Tok == token.CONST {
		// Other lines may repeat this one, or count it for iota.
		for _, spec := range group.Specs {
			if names, values := sides(spec); values == nil || !isString(t.TypesInfo.TypeOf(names[0])) {
				return false
			}
		}
	}
	names, _ := sides(declaration.Node())
	return len(names) <= 1
}

// addsNothing reports whether a piece is a function that is MustCompile by another name.
func (t *target) addsNothing(piece types.Object) bool {
	function, ok := t.declarationOf(piece).Node().(*ast.FuncDecl)
	if !ok || len(function.Body.List) != 1 {
		return false
	}
	result := function.Body.List[0].(*ast.ReturnStmt).Results[0]
	if t.calleeName(result) != "regexp.MustCompile" {
		return false
	}
	argument, ok := t.objectOf(result.(*ast.CallExpr).Args[0]).(*types.Var)
	return ok && argument.Kind() == types.ParamVar
}

// guardPlace returns the statement before which the guard of a move can see a function's own names, or nil if it needs none of those.
func (t *target) guardPlace(m *move) (statement ast.Node, ok bool) {
	if m.site.parameter != nil && t.objectOf(m.site.source) != m.site.parameter {
		return nil, false // half of the pattern is in the wrapper
	}
	newest := token.NoPos
	for node := range ast.Preorder(m.source) {
		name, _ := node.(*ast.Ident)
		object := t.TypesInfo.Uses[name]
		if _, isImport := object.(*types.PkgName); object != nil && object.Pkg() == t.Types && !isImport && !t.isGlobal(object) {
			newest = max(newest, object.Pos())
		}
	}
	if !newest.IsValid() {
		return nil, true
	}
	for outer := range m.cursor.Enclosing() {
		if isInBlock(outer) {
			_, isCase := outer.Node().(*ast.CaseClause)
			_, isComm := outer.Node().(*ast.CommClause)
			return outer.Node(), newest < outer.Node().Pos() && !isCase && !isComm
		}
	}
	return nil, false
}

const guardAdvice = ": make them agree, and run rulegen"

// isInGuard reports whether code is part of a guard that an earlier run added.
func isInGuard(cursor inspector.Cursor) bool {
	check, ok := enclosing(cursor, (*ast.IfStmt)(nil))
	if ok {
		for node := range ast.Preorder(check.Node().(*ast.IfStmt).Body) {
			if message, ok := node.(*ast.BasicLit); ok && strings.Contains(message.Value, guardAdvice) {
				return within(cursor.Node().Pos(), check.Node().(*ast.IfStmt).Cond)
			}
		}
	}
	return false
}

// addGuards keeps the Go of guarded patterns, in checks that stop the program once it gives other text.
func (r *rewriter) addGuards(moves []*move) {
	atStart := map[*editor]string{}
	for _, m := range moves {
		if !m.guarded {
			continue
		}
		e := r.editorAt(m.source.Pos())
		statement, _ := r.guardPlace(m)
		indent := "\t"
		if statement != nil {
			indent = e.indentOf(statement)
		}
		source := r.textOf(m.source)
		if isRegexp(r.TypesInfo.TypeOf(m.source)) {
			source += ".String()"
		}
		message := fmt.Sprintf("the pattern of %s has changed here or in %s%s", m.name, filepath.Base(m.rules), guardAdvice)
		guard := fmt.Sprintf("if %s.String() != %s {\n%s\tpanic(%q)\n%[3]s}\n", m.name, source, indent, message)
		e.kept = append(e.kept, m.source)
		if statement != nil {
			e.insertBefore(statement, guard)
		} else {
			atStart[e] += indent + guard
		}
	}
	for e, guards := range atStart {
		e.appendDeclaration("// These patterns share pieces with the Go code, and their .rules file has them worked out.\nfunc init() {\n" + guards + "}\n")
	}
}
