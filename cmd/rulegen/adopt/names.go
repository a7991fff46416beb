package adopt

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
)

// rulesWords returns the words of the folder's .rules files, each with a file that has it.
func rulesWords(dir string) (map[string]string, error) {
	words := map[string]string{}
	names, err := load.Overlay(nil).Files(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !load.IsRulesFile(name) }) {
		path := filepath.Join(dir, name)
		content, err := pipeline.ReadRules(path, nil)
		if err != nil {
			return nil, err
		}
		for word := range syntax.Words(diag.NewSource(path, content)) {
			words[word] = pipeline.Display(path)
		}
	}
	return words, nil
}

// globalNames returns what a new package-level name would collide with, or hide.
func (t *target) globalNames() map[string]bool {
	global := map[string]bool{}
	for _, name := range slices.Concat(t.Types.Scope().Names(), types.Universe.Names(), slices.Collect(maps.Keys(t.rulesWords)), []string{"init", "main"}) {
		global[name] = true
	}
	for scope := range t.Types.Scope().Children() {
		for _, name := range scope.Names() {
			global[name] = true
		}
	}
	addIdentifiers(global, t.unchecked)
	return global
}

// A namer hands out package-level names.
type namer struct {
	global   map[string]bool
	anywhere map[string]bool // those, and what would hide a new one in some function
}

func (t *target) newNamer() *namer {
	n := &namer{global: t.globalNames()}
	n.anywhere = maps.Clone(n.global)
	addIdentifiers(n.anywhere, t.Syntax)
	return n
}

func namesOfRegex(name string) []string {
	return api.Outline{Kind: api.Regex, Name: name, Unchecked: true}.Names()
}

func isFree(name string, taken map[string]bool) bool {
	return !slices.ContainsFunc(namesOfRegex(name), func(name string) bool { return taken[name] }) && !syntax.IsReserved(name) && !token.IsExported(name)
}

func (n *namer) take(name string) string {
	for _, name := range namesOfRegex(name) {
		n.global[name], n.anywhere[name] = true, true
	}
	return name
}

// fresh returns a name that the package has nowhere, with a number if need be.
func (n *namer) fresh(base string) string {
	name := base
	for i := 2; !isFree(name, n.anywhere); i++ {
		name = base + strconv.Itoa(i)
	}
	return n.take(name)
}

// nameMoves names the regexes. A variable's name is kept wherever moving it to the package's
// scope changes the meaning of no other name.
func (r *rewriter) nameMoves(moves []*move) {
	for _, m := range moves {
		if variable := m.site.variable; variable != nil && r.isGlobal(variable) {
			m.name = r.take(variable.Name())
		}
	}
	for _, m := range moves {
		switch variable := m.site.variable; {
		case m.name != "":
		case variable != nil && isFree(variable.Name(), r.global) && !hidesAnother(variable):
			m.name = r.take(variable.Name())
		default:
			m.name = r.fresh(r.describe(m))
		}
	}
}

// describe makes a name from the declaration around a regex and the nearest label: rules{"zip": …} gives rulesZip.
func (t *target) describe(m *move) string {
	owner, label := ownerOf(m.cursor), ""
	// What a test of a pattern is assigned to names the answer.
	for outer := m.cursor; label == "" && !isInBlock(outer) && outer != t.root && (!m.site.onlyMatches() || m.site.parameter != nil); outer = outer.Parent() {
		label = labelOf(outer)
	}
	if _, isVariable := t.Types.Scope().Lookup(label).(*types.Var); isVariable || owner == "init" || owner == "_" {
		owner, label = cmp.Or(label, "unnamed"), ""
	}
	if label == "" {
		label = "regex"
		if strings.Contains(strings.ToLower(owner), label) || strings.HasSuffix(owner, "Re") {
			label = "matcher"
		}
	}
	return unexported(owner) + ir.Capitalized(label)
}

// labelOf returns the name of the variable, field or key that an expression is given to, or "".
func labelOf(value inspector.Cursor) string {
	var label ast.Expr
	switch kind, index := value.ParentEdge(); kind {
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values:
		left, _ := sides(value.Parent().Node())
		label = left[index]
	case edge.KeyValueExpr_Value:
		label = value.Parent().Node().(*ast.KeyValueExpr).Key
	}
	if key, ok := label.(*ast.BasicLit); ok && key.Kind == token.STRING {
		name := ""
		for word := range strings.FieldsFuncSeq(key.Value, func(r rune) bool { return !unicode.IsLetter(r) }) {
			name += ir.Capitalized(word)
		}
		return name
	}
	return strings.Trim(lastName(label), "_")
}

func addIdentifiers(names map[string]bool, files []*ast.File) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if name, ok := node.(*ast.Ident); ok {
				names[name.Name] = true
			}
		}
	}
}

// hidesAnother reports whether a local variable's uses would find another object once it is gone.
func hidesAnother(variable *types.Var) bool {
	_, outer := variable.Parent().Parent().LookupParent(variable.Name(), token.NoPos)
	return outer != nil
}

// ownerOf returns the name of the top-level declaration around a cursor.
func ownerOf(cursor inspector.Cursor) (name string) {
	for outer := range cursor.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)) {
		switch node := outer.Node().(type) {
		case *ast.FuncDecl:
			name = node.Name.Name
		case *ast.ValueSpec:
			name = node.Names[0].Name
		}
	}
	return name
}

// unexported lowers the first word of a name: URLPath gives urlPath.
func unexported(name string) string {
	letters := []rune(name)
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		if i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) {
			break
		}
		letters[i] = unicode.ToLower(letters[i])
	}
	if token.IsExported(string(letters)) { // a capital that has no small form
		return "_" + name
	}
	return string(letters)
}

// rulesPathFor returns the .rules file for the regexes of a Go file: x.rules for x.go, unless its
// output would be a file of the user's.
func rulesPathFor(goPath string) string {
	stem := filepath.Join(filepath.Dir(goPath), strings.ReplaceAll(strings.TrimSuffix(filepath.Base(goPath), ".go"), ".", "_"))
	for {
		content, err := os.ReadFile(stem + "_rules.go")
		if err != nil || load.HasHeader(content, codegen.Header) {
			return stem + ".rules"
		}
		stem += "_regexes"
	}
}
