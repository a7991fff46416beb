package adopt

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
)

// adopt adds the target's findings and edits to a result. directive is the go:generate line to add if it has none.
func (t *target) adopt(result *Result, directive string) error {
	sites := t.findSites()
	if len(movesOf(sites)) > 0 {
		t.traceFlow(sites)
	}
	for _, s := range sites {
		if !s.stays() {
			t.planSite(s)
		}
	}
	t.leaveOrderedSites(sites)
	leaving := t.settlePieces(sites)
	// A wrapper that goes with its callers leaves nothing to report.
	sites = slices.DeleteFunc(sites, func(s *site) bool { return s.stays() && s.call != nil && leaving[t.functionAround(s)] })
	if len(movesOf(sites)) > 0 {
		err := t.rewrite(sites, leaving, directive, result)
		if err != nil {
			return err
		}
	}
	for _, s := range sites {
		if s.stays() {
			result.Findings = append(result.Findings, Finding{Position: t.positionOf(s.cursor.Node()), Name: s.label(), Reason: s.reason})
			continue
		}
		for _, m := range s.moves {
			result.Findings = append(result.Findings, Finding{Position: t.positionOf(m.cursor.Node()), Name: m.name, File: m.rules, Guarded: m.guarded})
		}
	}
	return nil
}

// label returns the name of the variable that a site's regex is given to, or "".
func (s *site) label() string {
	value := s.cursor
	if s.call == nil && value.ParentEdgeKind() == edge.CallExpr_Fun {
		value = value.Parent()
	}
	if s.onlyMatches() || value.ParentEdgeKind() == edge.KeyValueExpr_Value {
		return ""
	}
	return labelOf(value)
}

var generateLine = regexp.MustCompile(`^//go:generate\s.*\brulegen\b`)

func (t *target) hasDirective() bool {
	return slices.ContainsFunc(t.Syntax, func(file *ast.File) bool {
		return slices.ContainsFunc(commentsBetween(file, file.FileStart, file.FileEnd), func(c *ast.Comment) bool { return generateLine.MatchString(c.Text) })
	})
}

// A rewriter edits the files of one package.
type rewriter struct {
	*target
	*namer
	editors   map[*ast.File]*editor
	comments  map[ast.Node][]*ast.Comment // that went with each removed declaration
	carried   map[*ast.Comment]bool       // to a .rules file
	regexType string                      // the interface that stands in for *regexp.Regexp, once one is needed
	methods   []string                    // which that must have
}

func (r *rewriter) editorAt(position token.Pos) *editor { return r.editors[r.fileAt(position)] }

func (r *rewriter) replace(node ast.Node, text string) { r.splice(node.Pos(), node.End(), text) }
func (r *rewriter) insert(at token.Pos, text string)   { r.splice(at, at, text) }

func (r *rewriter) splice(start, end token.Pos, text string) {
	e := r.editorAt(start)
	e.edits = append(e.edits, edit{start: start, end: end, text: text})
}

func (r *rewriter) textOf(node ast.Node) string {
	return strings.ReplaceAll(string(r.editorAt(node.Pos()).between(node.Pos(), node.End())), "\r\n", "\n")
}

// rewrite plans the edits to the package's Go and .rules files.
func (t *target) rewrite(sites []*site, leaving map[types.Object]bool, directive string, result *Result) error {
	r := &rewriter{target: t, namer: t.newNamer(), editors: map[*ast.File]*editor{}, comments: map[ast.Node][]*ast.Comment{}, carried: map[*ast.Comment]bool{}}
	for _, file := range t.Syntax {
		source, err := os.ReadFile(t.pathOf(file))
		if err != nil {
			return err
		}
		r.editors[file] = &editor{file: file, tokens: t.Fset.File(file.FileStart), source: source}
	}
	moves := movesOf(sites)
	sites = slices.DeleteFunc(slices.Clone(sites), (*site).stays)
	r.nameMoves(moves)
	for _, m := range moves {
		m.rules = rulesPathFor(t.pathOf(m.source))
	}
	for _, s := range sites {
		r.rewriteSite(s, sites)
	}
	r.addGuards(moves)
	r.removeDeclarations(sites, leaving)
	r.retype(sites)
	first := r.editors[sites[0].file]
	if !t.hasDirective() {
		first.insertAfterImports(directive + "\n")
	}
	if r.regexType != "" {
		first.insertAfterImports(r.interfaceDeclaration())
	}
	for _, file := range t.Syntax {
		if e := r.editors[file]; len(e.edits) > 0 {
			t.fixImports(e)
			edited, misaligned, err := e.result()
			if err != nil {
				return fmt.Errorf("editing %s: %w", pipeline.Display(t.pathOf(file)), err)
			}
			result.Edits.Add(t.pathOf(file), e.source, edited)
			if misaligned {
				result.Misaligned = append(result.Misaligned, t.pathOf(file))
			}
		}
	}
	return r.writeRules(moves, leaving, result.Edits)
}

func (r *rewriter) rewriteSite(s *site, all []*site) {
	name, whole := s.moves[0].name, s.cursor.Node()
	if s.parameter != nil {
		name = s.parameter.Name()
		r.rewriteWrapper(s, all)
	}
	if s.variable != nil {
		for _, use := range r.uses[s.variable] {
			if name != s.variable.Name() {
				r.replace(use.Node(), name)
			}
		}
		return
	}
	if s.onlyMatches() {
		r.splice(s.call.Pos(), s.call.Lparen, name+"."+s.function)
		r.splice(s.call.Args[0].Pos(), s.call.Args[1].Pos(), "")
	} else {
		r.replace(whole, name)
	}
	switch left, _ := sides(s.cursor.Parent().Node()); {
	case !s.returnsError():
	case s.dropsError:
		r.splice(left[0].End(), left[1].End(), "")
	case left != nil && r.objectOf(left[1]) != nil && r.objectOf(left[1]).Pos() == left[1].Pos():
		r.insert(whole.End(), ", error(nil)") // it declares the variable
	default:
		r.insert(whole.End(), ", nil")
	}
}

// removeDeclarations deletes the variables that regexes replace, the pieces that leave, and what only served to set them.
func (r *rewriter) removeDeclarations(sites []*site, leaving map[types.Object]bool) {
	gone := map[inspector.Cursor]bool{}
	for piece := range leaving {
		gone[r.declarationOf(piece)] = true
	}
	for _, s := range sites {
		for _, cursor := range s.gone {
			gone[cursor] = true
		}
	}
	for _, s := range sites {
		function, ok := enclosing(s.cursor, (*ast.FuncDecl)(nil), (*ast.FuncLit)(nil))
		if ok && s.variable != nil && r.isEmptied(function, gone) {
			for _, cursor := range r.setupOf(function) {
				gone[cursor] = true
			}
		}
	}
	for file, e := range r.editors {
		var own []inspector.Cursor
		for cursor := range gone {
			if r.fileAt(cursor.Node().Pos()) == file {
				own = append(own, cursor)
			}
		}
		for node, comments := range e.removeDeclarations(own) {
			r.comments[node] = comments
		}
	}
}

// isEmptied reports whether nothing will be left in the body of a function.
func (r *rewriter) isEmptied(function inspector.Cursor, gone map[inspector.Cursor]bool) bool {
	body, _ := function.LastChild()
	for statement := range body.Children() {
		parts := []inspector.Cursor{statement}
		if _, ok := statement.Node().(*ast.DeclStmt); ok {
			parts = slices.Collect(statement.Preorder((*ast.ValueSpec)(nil), (*ast.TypeSpec)(nil)))
		}
		if slices.ContainsFunc(parts, func(part inspector.Cursor) bool { return !gone[part] }) {
			return false
		}
	}
	return true
}

// setupOf returns what is needless once a function is empty: itself if it is init, or the sync.Once that only runs it.
func (t *target) setupOf(function inspector.Cursor) []inspector.Cursor {
	passed, needless := function, []inspector.Cursor(nil)
	if declaration, ok := function.Node().(*ast.FuncDecl); ok {
		object := t.TypesInfo.Defs[declaration.Name]
		needless = append(needless, function)
		if declaration.Recv == nil && object.Name() == "init" {
			return needless
		}
		if len(t.uses[object]) != 1 || !t.canRemove(object) || declaration.Recv != nil {
			return nil
		}
		passed = t.uses[object][0]
	}
	call := passed.Parent()
	if t.calleeName(call.Node()) != "(*sync.Once).Do" || !isInBlock(call.Parent()) || t.whyNotEdited(t.fileAt(call.Node().Pos())) != "" {
		return nil
	}
	method, _ := call.Node().(*ast.CallExpr).Fun.(*ast.SelectorExpr)
	if method == nil {
		return nil
	}
	once := t.objectOf(method.X)
	if once == nil || !t.isGlobal(once) || len(t.uses[once]) != 1 || !t.canRemove(once) || t.definitionOf(once) != nil {
		return nil
	}
	return append(needless, call.Parent(), t.declarationOf(once))
}

// retype gives an interface to all that moved regexes pass through.
func (r *rewriter) retype(sites []*site) {
	done := map[*holder]bool{}
	for _, s := range sites {
		if s.onlyMatches() {
			continue
		}
		for _, h := range r.holders[s.call].reach() {
			if done[h] {
				continue
			}
			done[h] = true
			for _, written := range h.written {
				if !r.editorAt(written.Pos()).isRemoved(written.Pos()) {
					r.replace(written, r.interfaceName())
				}
			}
			if h.inferredFrom != nil {
				r.insert(h.inferredFrom.Pos(), r.interfaceName()+"(")
				r.insert(h.inferredFrom.End(), ")")
			}
			// A regex that is called where it is declared needs no interface for that.
			if h != r.holders[s.call] && (s.variable == nil || h != r.holders[s.variable]) {
				r.methods = append(r.methods, h.methods...)
			}
		}
	}
}

func (r *rewriter) interfaceName() string {
	if r.regexType == "" {
		r.regexType = r.fresh("patternMatcher") // as wide as *regexp.Regexp, so that no column moves
	}
	return r.regexType
}

// interfaceDeclaration declares the interface, with only the methods that the package calls through it.
func (r *rewriter) interfaceDeclaration() string {
	imports := r.Types.Imports()
	compiled := imports[slices.IndexFunc(imports, func(pkg *types.Package) bool { return pkg.Path() == "regexp" })].Scope().Lookup("Regexp")
	text := fmt.Sprintf("// %s is a regex from a .rules file, or a *regexp.Regexp.\ntype %[1]s interface {\n", r.regexType)
	if len(r.methods) == 0 { // without one it would be any
		r.methods = []string{"String"}
	}
	for method := range compiled.Type().(*types.Named).Methods() {
		if slices.Contains(r.methods, method.Name()) {
			text += "\t" + method.Name() + strings.TrimPrefix(method.Signature().String(), "func") + "\n"
		}
	}
	return text + "}\n"
}

// fixImports deletes the imports that only moved code used. One from outside the standard library
// stays as a blank import, for its initialization and so that "go mod tidy" keeps it for the .rules file.
func (t *target) fixImports(e *editor) {
	file, _ := t.root.FindNode(e.file)
	var gone []inspector.Cursor
	for cursor := range file.Preorder((*ast.ImportSpec)(nil)) {
		spec := cursor.Node().(*ast.ImportSpec)
		imported := t.TypesInfo.PkgNameOf(spec)
		uses := t.uses[imported]
		if imported.Name() == "." {
			for _, name := range imported.Imported().Scope().Names() {
				uses = append(uses, t.uses[imported.Imported().Scope().Lookup(name)]...)
			}
			uses = slices.DeleteFunc(uses, func(use inspector.Cursor) bool { return !file.Contains(use) })
		}
		path := imported.Imported().Path()
		first, _, _ := strings.Cut(path, "/")
		switch own, _, _ := strings.Cut(t.PkgPath, "/"); {
		case e.needsRegexp && path == "regexp" && imported.Name() == path:
			e.needsRegexp = false
		case len(uses) == 0 || slices.ContainsFunc(uses, e.survives):
		case strings.Contains(first, ".") || first == own:
			e.edits = append(e.edits, edit{start: spec.Pos(), end: spec.End(), text: "_ " + spec.Path.Value})
		default:
			gone = append(gone, cursor)
		}
	}
	e.removeDeclarations(gone)
	if e.needsRegexp {
		e.insertAfterImports("import \"regexp\"\n")
	}
}
