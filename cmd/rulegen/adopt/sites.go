package adopt

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// A site is one call of MustCompile or MustCompilePOSIX.
type site struct {
	call           *ast.CallExpr
	file           *ast.File
	cursor         inspector.Cursor // of the call, with any parentheses around it
	variable       *types.Var       // the one it initializes; nil if a method is called on it directly
	pattern        *pattern
	hasNamedGroups bool
	reason         string // why it is left; empty if it moves
	name           string // of the regex
	rules          string // the path of its .rules file
}

// missingMethods are those of *regexp.Regexp that a generated regex lacks.
var missingMethods = []string{"Longest", "Copy", "UnmarshalText", "LiteralPrefix", "MatchReader", "FindReaderIndex", "FindReaderSubmatchIndex"}

// sites returns every call, in order, each with the reason to leave it if there is one.
func (t *target) sites() (sites []*site) {
	for cursor := range t.root.Preorder((*ast.CallExpr)(nil)) {
		call, file := cursor.Node().(*ast.CallExpr), fileOf(cursor)
		callee := typeutil.StaticCallee(t.TypesInfo, call)
		if callee == nil || !strings.HasPrefix(callee.FullName(), "regexp.MustCompile") || !slices.Contains(t.GoFiles, t.pathOf(file)) {
			continue
		}
		s := &site{call: call, file: file, cursor: withParens(cursor)}
		s.variable = t.variableOf(s.cursor)
		if s.reason = t.whyNotEdited(file); s.reason == "" {
			s.reason = t.whyLeft(s, callee.Name())
		}
		sites = append(sites, s)
	}
	t.leaveOrderedSites(sites)
	leaveMixedDeclarations(sites)
	for _, file := range t.unchecked {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && strings.HasPrefix(types.ExprString(call.Fun), "regexp.MustCompile") {
				sites = append(sites, &site{call: call, file: file, reason: t.whyNotEdited(file)})
			}
		}
	}
	slices.SortStableFunc(sites, func(a, b *site) int { return cmp.Compare(t.pathOf(a.file), t.pathOf(b.file)) })
	return sites
}

func withParens(cursor inspector.Cursor) inspector.Cursor {
	for cursor.ParentEdgeKind() == edge.ParenExpr_X {
		cursor = cursor.Parent()
	}
	return cursor
}

// variableOf returns the variable that is declared with a value, or nil.
func (t *target) variableOf(value inspector.Cursor) *types.Var {
	var name *ast.Ident
	switch kind, index := value.ParentEdge(); kind {
	case edge.ValueSpec_Values:
		name = value.Parent().Node().(*ast.ValueSpec).Names[index]
	case edge.AssignStmt_Rhs:
		name, _ = value.Parent().Node().(*ast.AssignStmt).Lhs[index].(*ast.Ident)
	}
	variable, _ := t.TypesInfo.Defs[name].(*types.Var)
	return variable
}

func (t *target) whyLeft(s *site, callee string) string {
	value := t.TypesInfo.Types[s.call.Args[0]].Value
	if callee != "MustCompile" {
		return "POSIX regexes match differently"
	}
	if value == nil {
		return "its pattern is not a constant"
	}
	parsed, err := regex.Parse(constant.StringVal(value))
	if err != nil {
		return "its pattern is refused: " + err.Message
	}
	s.hasNamedGroups = strings.Join(parsed.Names, "") != ""
	var reason string
	if s.variable != nil {
		reason = t.whyVariableStays(s.variable)
	} else if s.cursor.ParentEdgeKind() == edge.AssignStmt_Rhs {
		reason = "it is assigned to something that is declared elsewhere"
	} else {
		reason = t.whyUseMatters(s.cursor)
	}
	if reason == "" {
		s.pattern, reason = t.translate(s.call.Args[0])
	}
	return reason
}

func (t *target) isGlobal(object types.Object) bool { return object.Parent() == t.Types.Scope() }

func (t *target) whyVariableStays(variable *types.Var) string {
	switch name := variable.Name(); {
	case name == "_":
		return "it has no name and no use"
	case !isRegexp(variable.Type()):
		return "its variable has the type " + types.TypeString(variable.Type(), (*types.Package).Name)
	case t.isGlobal(variable) && variable.Exported():
		return "it is exported, so other packages may need a *regexp.Regexp"
	case t.isGlobal(variable) && syntax.IsReserved(name):
		return "its name is a reserved word in .rules files"
	}
	for _, use := range t.uses[variable] {
		if reason := t.whyUseMatters(withParens(use)); reason != "" {
			return reason
		}
	}
	if t.isGlobal(variable) {
		return t.whyUnseenUseMatters(variable.Name())
	}
	return ""
}

// whyUseMatters returns why a generated regex could not stand where an expression does, or "".
func (t *target) whyUseMatters(use inspector.Cursor) string {
	switch use.ParentEdgeKind() {
	case edge.SelectorExpr_X:
		method := use.Parent().Node().(*ast.SelectorExpr).Sel.Name
		if slices.Contains(missingMethods, method) {
			return fmt.Sprintf("%s is called on it at %s, and generated regexes lack that method", method, t.where(use.Node()))
		}
		return ""
	case edge.AssignStmt_Lhs, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return "it is reassigned at " + t.where(use.Node())
	}
	return "it is used as a *regexp.Regexp at " + t.where(use.Node())
}

// whyUnseenUseMatters looks, by name alone, for uses of a package's variable that the type checker did not see.
func (t *target) whyUnseenUseMatters(name string) string {
	for _, file := range slices.Concat(t.Syntax, t.unchecked) {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if words := strings.Fields(comment.Text); words[0] == "//go:linkname" && slices.Contains(words, name) {
					return "a go:linkname comment names it at " + t.where(comment)
				}
			}
		}
	}
	for use := range inspector.New(t.unchecked).Root().Preorder((*ast.Ident)(nil)) {
		harmless := use.Node().(*ast.Ident).Name != name || fileOf(use).Name.Name != t.Name || use.ParentEdgeKind() == edge.SelectorExpr_Sel
		if !harmless && t.whyUseMatters(withParens(use)) != "" {
			return fmt.Sprintf("it may be needed as a *regexp.Regexp at %s, which is not part of this build", t.where(use.Node()))
		}
	}
	if path := t.rulesWords[name]; path != "" {
		return "its name is already used in " + path
	}
	return ""
}

// leaveMixedDeclarations leaves the sites whose declaration, as in `a, b := …, …`, also declares something that stays.
func leaveMixedDeclarations(sites []*site) {
	moving := map[ast.Node]int{}
	for _, s := range sites {
		if s.reason == "" && s.variable != nil {
			moving[s.cursor.Parent().Node()]++
		}
	}
	for _, s := range sites {
		if s.reason != "" {
			continue
		}
		declared := 0
		switch parent := s.cursor.Parent().Node().(type) {
		case *ast.ValueSpec:
			declared = len(parent.Names)
		case *ast.AssignStmt:
			declared = len(parent.Lhs)
		}
		if moving[s.cursor.Parent().Node()] < declared {
			s.reason = "it is declared together with a variable that stays"
		}
	}
}

// within reports whether a position is inside a node.
func within(position token.Pos, node ast.Node) bool {
	return node.Pos() <= position && position < node.End()
}
