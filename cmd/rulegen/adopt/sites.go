package adopt

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir/api"
)

// compilers are the functions of package regexp that take a pattern.
var compilers = []string{"MustCompile", "Compile", "MatchString", "Match", "MatchReader", "MustCompilePOSIX", "CompilePOSIX"}

// A site is one use of those, or one call of a function of the package that only returns MustCompile of its arguments.
type site struct {
	cursor   inspector.Cursor // with any parentheses around it
	call     *ast.CallExpr    // nil if the function is used as a value, or its file is not type checked
	file     *ast.File
	function string   // one of the compilers
	source   ast.Expr // what gives the pattern
	reason   string   // why it is left; empty if it moves
	moves    []*move  // one, or one for each caller of a wrapper

	variable   *types.Var         // the one that the regex takes the place of, if any
	parameter  *types.Var         // the one by which a wrapper gets its pattern, and will get its regex
	inTests    []ast.Expr         // the patterns that tests give that wrapper, and will compile themselves
	dropsError bool               // the error, which is always nil, is no longer assigned
	gone       []inspector.Cursor // the declarations and statements that the move makes needless
}

// A move is one regex on its way to a .rules file.
type move struct {
	*pattern
	site           *site
	cursor         inspector.Cursor // what its name is put in place of
	source         ast.Expr
	hasNamedGroups bool
	guarded        bool // its Go stays, to be compared with it
	name           string
	rules          string // the path of its .rules file
}

func (s *site) returnsError() bool { return !strings.HasPrefix(s.function, "Must") }
func (s *site) onlyMatches() bool  { return strings.HasPrefix(s.function, "Match") }
func (s *site) stays() bool        { return s.reason != "" }

func movesOf(sites []*site) (moves []*move) {
	for _, s := range sites {
		if !s.stays() {
			moves = append(moves, s.moves...)
		}
	}
	return moves
}

// findSites returns every site, each with its patterns or the reason why they are not known.
func (t *target) findSites() (sites []*site) {
	for name := range t.root.Preorder((*ast.Ident)(nil)) {
		function, ok := t.TypesInfo.Uses[name.Node().(*ast.Ident)].(*types.Func)
		if !ok || function.FullName() != "regexp."+function.Name() || !slices.Contains(compilers, function.Name()) || !slices.Contains(t.GoFiles, t.pathOf(name.Node())) {
			continue
		}
		if name.ParentEdgeKind() == edge.SelectorExpr_Sel {
			name = name.Parent()
		}
		s := t.newSite(name, function.Name())
		if s.call != nil {
			s.source = s.call.Args[0]
		}
		sites = t.addSite(sites, s)
	}
	for _, file := range t.unchecked {
		for _, name := range qualifiedNames(file, "regexp", "regexp") {
			if slices.Contains(compilers, lastName(name.Node())) {
				sites = append(sites, &site{cursor: name, file: file, reason: t.whyNotEdited(file)})
			}
		}
	}
	slices.SortStableFunc(sites, func(a, b *site) int {
		return cmp.Or(cmp.Compare(t.pathOf(a.file), t.pathOf(b.file)), cmp.Compare(a.cursor.Node().Pos(), b.cursor.Node().Pos()))
	})
	return sites
}

func (t *target) newSite(callee inspector.Cursor, function string) *site {
	s := &site{cursor: withParens(callee), file: t.fileAt(callee.Node().Pos()), function: function}
	if s.cursor.ParentEdgeKind() == edge.CallExpr_Fun {
		s.call = s.cursor.Parent().Node().(*ast.CallExpr)
		s.cursor, s.source = withParens(s.cursor.Parent()), s.call
	}
	s.reason = cmp.Or(t.whyNotEdited(s.file), whyCallStays(s))
	if isInGuard(s.cursor) {
		s.reason = "it is in the check of a regex that has moved"
	}
	return s
}

func whyCallStays(s *site) string {
	switch {
	case s.call == nil:
		return "the function is used as a value, so its patterns are not known"
	case strings.HasSuffix(s.function, "POSIX"):
		return "POSIX regexes match differently"
	case s.function == "MatchReader":
		return "generated regexes do not read from a Reader"
	case s.onlyMatches() && len(s.call.Args) != 2:
		return "its pattern is one of the results of a call"
	}
	return ""
}

// addSite works out the pattern of a site, and adds it with any sites that it leads to.
func (t *target) addSite(sites []*site, s *site) []*site {
	sites = append(sites, s)
	if s.stays() {
		return sites
	}
	m := &move{site: s, cursor: s.cursor, source: s.source, pattern: t.workOut(s.source, nil, nil, nil)}
	if m.unknown == "" {
		s.moves, s.reason = []*move{m}, m.parse()
		return sites
	}
	s.reason = m.unknown
	if callers := t.callersToMove(s); callers != nil {
		for _, caller := range callers {
			sites = t.addSite(sites, t.newSite(caller, "MustCompile"))
		}
	} else {
		t.planWrapper(s)
	}
	return sites
}

// parse returns why a pattern cannot be moved, or "".
func (m *move) parse() string {
	if m.unknown != "" {
		return m.unknown
	}
	parsed, err := regex.ParseStrict(m.text())
	if err != nil {
		return "its pattern is refused: " + err.Message
	}
	m.hasNamedGroups = strings.Join(parsed.Names, "") != ""
	return ""
}

// planSite decides whether the code around a site can take a generated regex, and how.
func (t *target) planSite(s *site) {
	left, right := sides(s.cursor.Parent().Node())
	kind, index := s.cursor.ParentEdge()
	isAssigned := kind == edge.AssignStmt_Rhs || kind == edge.ValueSpec_Values
	switch {
	case isAssigned && isBlank(left[index]), kind == edge.ExprStmt_X, kind == edge.GoStmt_Call, kind == edge.DeferStmt_Call:
		s.reason = "its result is not used"
	case s.returnsError() && !isAssigned && kind != edge.ReturnStmt_Results:
		s.reason = "its results go straight to another call"
	case !s.onlyMatches():
		s.reason = t.whyTypeMatters(t.holders[s.call])
	}
	if s.stays() || !isAssigned {
		return
	}
	if s.returnsError() {
		t.planError(s, left)
	}
	if len(right) == 1 && s.parameter == nil && !s.onlyMatches() && (s.dropsError || !s.returnsError()) {
		t.planVariable(s, left[0])
	}
}

// planError drops an error that is ignored, or that only the `if err != nil` below uses.
func (t *target) planError(s *site, left []ast.Expr) {
	if isBlank(left[1]) {
		s.dropsError = true
		return
	}
	statement := s.cursor.Parent()
	result, _ := left[0].(*ast.Ident)
	name, _ := left[1].(*ast.Ident)
	failure := t.TypesInfo.Defs[name]
	next, hasNext := statement.NextSibling()
	if failure == nil || t.TypesInfo.Defs[result] == nil || !hasNext || !isInBlock(statement) {
		return
	}
	check, ok := next.Node().(*ast.IfStmt)
	if !ok || check.Init != nil || check.Else != nil || types.ExprString(check.Cond) != failure.Name()+" != nil" {
		return
	}
	for object, uses := range t.uses {
		inside := func(use inspector.Cursor) bool { return next.Contains(use) }
		outside := func(use inspector.Cursor) bool { return !inside(use) }
		// Go refuses a variable or a label whose last use is gone.
		_, isLabel := object.(*types.Label)
		variable, isVariable := object.(*types.Var)
		mustBeUsed := isLabel || isVariable && variable.Kind() == types.LocalVar && !within(object.Pos(), check)
		if object == failure && slices.ContainsFunc(uses, outside) || object != failure && mustBeUsed && slices.ContainsFunc(uses, inside) {
			return
		}
	}
	s.dropsError, s.gone = true, append(s.gone, next)
}

func isInBlock(statement inspector.Cursor) bool {
	kind := statement.ParentEdgeKind()
	return kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body
}

// planVariable lets the regex take the place of a variable that never holds anything else.
func (t *target) planVariable(s *site, left ast.Expr) {
	variable, ok := t.objectOf(left).(*types.Var)
	if _, isName := left.(*ast.Ident); !ok || !isName || variable.Pkg() != t.Types || !isRegexp(variable.Type()) {
		return
	}
	if name := variable.Name(); t.isGlobal(variable) {
		groupsCollide := s.moves[0].hasNamedGroups && t.globalNames()[api.GroupsName(name)]
		if syntax.IsReserved(name) || t.rulesWords[name] != "" || groupsCollide {
			return
		}
	}
	statement, declaration := s.cursor.Parent(), t.declarationOf(variable)
	if declaration == statement && len(t.writes(variable)) == 0 {
		s.variable, s.gone = variable, append(s.gone, statement)
	} else if setter, ok := t.onlySetter(variable, statement); ok {
		s.variable, s.gone = variable, append(s.gone, declaration, setter)
	}
}

// onlySetter returns the statement, with any `if x == nil` around it, before which a package-level variable is nil and after which it
// never changes. It must be there to prepare the variable, and nothing else may ask whether that is nil.
func (t *target) onlySetter(variable *types.Var, statement inspector.Cursor) (inspector.Cursor, bool) {
	names, values := sides(t.declarationOf(variable).Node())
	if !t.isGlobal(variable) || len(names) != 1 || values != nil || len(t.writes(variable)) != 1 || t.whyNotEdited(t.fileAt(variable.Pos())) != "" {
		return statement, false
	}
	tests, isLazy := nilTestsAfter(t.holders[variable]), false
	if block := statement.Parent(); block.ParentEdgeKind() == edge.IfStmt_Body {
		check := block.Parent().Node().(*ast.IfStmt)
		if len(check.Body.List) == 1 && check.Init == nil && check.Else == nil && types.ExprString(check.Cond) == variable.Name()+" == nil" {
			statement, tests = block.Parent(), slices.DeleteFunc(tests, func(test ast.Node) bool { return test == check.Cond })
			isLazy = true
		}
	}
	body := statement.Parent().ParentEdgeKind()
	return statement, (body == edge.FuncDecl_Body || body == edge.FuncLit_Body) && len(tests) == 0 && (isLazy || t.isSetup(statement.Parent().Parent()))
}

// isSetup reports whether a function is init, or is only run by init or by a sync.Once.
func (t *target) isSetup(function inspector.Cursor) bool {
	isInit := func(function inspector.Cursor) bool {
		declaration, ok := function.Node().(*ast.FuncDecl)
		return ok && declaration.Recv == nil && declaration.Name.Name == "init"
	}
	uses := []inspector.Cursor{function}
	if declaration, ok := function.Node().(*ast.FuncDecl); ok {
		uses = t.uses[t.TypesInfo.Defs[declaration.Name]]
	}
	return isInit(function) || len(uses) > 0 && !slices.ContainsFunc(uses, func(use inspector.Cursor) bool {
		call := use.Parent()
		isInInit := call.ParentEdgeKind() == edge.ExprStmt_X && use.ParentEdgeKind() == edge.CallExpr_Fun && isInit(call.Parent().Parent().Parent())
		return !isInInit && t.calleeName(call.Node()) != "(*sync.Once).Do"
	})
}
