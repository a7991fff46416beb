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
		content, err := load.ReadRules(path, nil)
		if err != nil {
			return nil, err
		}
		for word := range syntax.Words(diag.NewSource(path, content)) {
			words[word] = load.Display(path)
		}
	}
	return words, nil
}

// nameSites names the regexes. A variable's name is kept wherever moving it to the package's
// scope changes the meaning of no other name.
func (t *target) nameSites(sites []*site) {
	global := map[string]bool{} // what a new package-level name would collide with, or hide
	for _, name := range slices.Concat(t.Types.Scope().Names(), types.Universe.Names(), slices.Collect(maps.Keys(t.rulesWords)), []string{"init", "main"}) {
		global[name] = true
	}
	for scope := range t.Types.Scope().Children() {
		for _, name := range scope.Names() {
			global[name] = true
		}
	}
	addIdentifiers(global, t.unchecked)
	anywhere := maps.Clone(global)
	addIdentifiers(anywhere, t.Syntax)
	namesOf := func(s *site) []string { return api.Outline{Keyword: "regex", Name: s.name, Unchecked: true}.Names() }
	take := func(s *site) {
		for _, name := range namesOf(s) {
			global[name], anywhere[name] = true, true
		}
	}

	for _, s := range sites {
		if s.variable != nil && t.isGlobal(s.variable) {
			s.name = s.variable.Name()
			if groups := api.GroupsName(s.name); s.hasNamedGroups && global[groups] {
				s.reason = "its named groups need a type called " + groups + ", and that name is taken"
			}
			take(s)
		}
	}
	for _, s := range sites {
		if s.name != "" {
			continue
		}
		free := func(taken map[string]bool) bool {
			return !slices.ContainsFunc(namesOf(s), func(name string) bool { return taken[name] }) && !syntax.IsReserved(s.name) && !token.IsExported(s.name)
		}
		if s.variable != nil {
			s.name = s.variable.Name()
		}
		if s.variable == nil || !free(global) || hidesAnother(s.variable) {
			base := unexported(ownerOf(s)) + ir.Capitalized(cmp.Or(s.name, "regex"))
			s.name = base
			for n := 2; !free(anywhere); n++ {
				s.name = base + strconv.Itoa(n)
			}
		}
		take(s)
	}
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

// ownerOf returns the name of the top-level declaration that holds a site.
func ownerOf(s *site) (name string) {
	for outer := range s.cursor.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)) {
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
