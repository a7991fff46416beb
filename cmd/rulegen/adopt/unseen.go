package adopt

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
)

// This file finds, by name alone, the uses that the type checker did not see: in other builds and in other packages.

// isPublic reports whether code that adopt does not edit could name an object.
func (t *target) isPublic(object types.Object) bool {
	return object.Exported() && t.isGlobal(object) && (t.Name != "main" || len(t.outsideUses(object.Name())) > 0)
}

// unseenUses returns the mentions of a name in the files of the package that are not part of this build.
func (t *target) unseenUses(name string) []inspector.Cursor {
	if t.unseen == nil {
		t.unseen = map[string][]inspector.Cursor{}
		own := slices.DeleteFunc(slices.Clone(t.unchecked), func(file *ast.File) bool { return file.Name.Name != t.Name })
		for use := range inspector.New(own).Root().Preorder((*ast.Ident)(nil)) {
			name := use.Node().(*ast.Ident).Name
			t.unseen[name] = append(t.unseen[name], use)
		}
	}
	return t.unseen[name]
}

// whyUnseen returns why a declaration must keep its type for code that was not type checked, or "".
func (t *target) whyUnseen(name string) string {
	if uses := t.unseenUses(name); len(uses) > 0 {
		return fmt.Sprintf("%s is also used at %s, which is not part of this build", name, t.where(uses[0].Node()))
	}
	return t.whyLinked(name)
}

func (t *target) whyLinked(name string) string {
	for _, file := range slices.Concat(t.Syntax, t.unchecked) {
		for _, comment := range commentsBetween(file, file.FileStart, file.FileEnd) {
			if strings.HasPrefix(comment.Text, "//go:linkname ") && slices.Contains(strings.Fields(comment.Text), name) {
				return "a go:linkname comment names " + name + " at " + t.where(comment)
			}
		}
	}
	return ""
}

// noteUnseenUses tells the holder of a package-level regex variable what such code does with it. Only calling a method is safe.
func (t *target) noteUnseenUses(h *holder, variable types.Object) {
	name := variable.Name()
	h.pin(t.whyLinked(name))
	uses := slices.DeleteFunc(slices.Clone(t.unseenUses(name)), func(use inspector.Cursor) bool { return use.ParentEdgeKind() == edge.SelectorExpr_Sel })
	if variable.Exported() {
		if t.importersDir() == "" {
			h.pin("the exported " + name + " must stay a *regexp.Regexp for other modules")
			return
		}
		uses = append(uses, t.outsideUses(name)...)
	}
	for _, use := range uses {
		use = withParens(use)
		if use.ParentEdgeKind() == edge.SelectorExpr_X {
			t.noteMethod(h, use.Parent().Node().(*ast.SelectorExpr))
		} else {
			h.pin(fmt.Sprintf("it may be needed as a *regexp.Regexp at %s, in another package or build", t.where(use.Node())))
		}
	}
}

// importersDir returns the folder that holds all that can import the package, or "" if anybody can.
func (t *target) importersDir() string {
	if t.Name == "main" {
		return t.Dir
	}
	for dir := t.Dir; len(dir) > len(t.moduleDir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "internal" {
			return filepath.Dir(dir)
		}
	}
	return ""
}

// outsideUses returns the mentions of an exported name in the files, of any build, that import the package.
func (t *target) outsideUses(name string) []inspector.Cursor {
	if t.outside != nil {
		return t.outside[name]
	}
	t.outside = map[string][]inspector.Cursor{}
	// What cannot be read is not built either.
	_ = filepath.WalkDir(t.importersDir(), func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) != ".go" {
			return nil
		}
		content, _ := os.ReadFile(path)
		if strings.Contains(string(content), t.PkgPath) {
			file, _ := parser.ParseFile(t.Fset, path, content, parser.SkipObjectResolution)
			for _, use := range qualifiedNames(file, t.PkgPath, t.Name) {
				t.outside[lastName(use.Node())] = append(t.outside[lastName(use.Node())], use)
			}
		}
		return nil
	})
	return t.outside[name]
}

// qualifiedNames returns the expressions of a file that seem to name something of an imported package.
func qualifiedNames(file *ast.File, path, packageName string) (uses []inspector.Cursor) {
	for _, spec := range file.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported != path {
			continue
		}
		qualifier := packageName
		if spec.Name != nil {
			qualifier = spec.Name.Name
		}
		for name := range inspector.New([]*ast.File{file}).Root().Preorder((*ast.Ident)(nil)) {
			if qualifier == "." && name.ParentEdgeKind() != edge.SelectorExpr_Sel {
				uses = append(uses, name)
			} else if name.ParentEdgeKind() == edge.SelectorExpr_X && name.Node().(*ast.Ident).Name == qualifier {
				uses = append(uses, name.Parent())
			}
		}
	}
	return uses
}

// lastName returns the x of x or of y.x, or "".
func lastName(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Ident:
		return node.Name
	case *ast.SelectorExpr:
		return node.Sel.Name
	}
	return ""
}

var linkerFlag = regexp.MustCompile(`-X[ =]\s*(?:\{\{.*?\}\}|\S)*?\.(\w+)=`)

// findLinkerFlags returns the names of the variables that a module's scripts set with -ldflags -X, each with a file that does.
func findLinkerFlags(moduleDir string) map[string]string {
	const largestScript = 1 << 18
	files := map[string]string{}
	_ = filepath.WalkDir(moduleDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if entry.IsDir() && slices.Contains([]string{".git", "vendor", "node_modules", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() && info.Size() < largestScript {
			content, _ := os.ReadFile(path)
			for _, match := range linkerFlag.FindAllSubmatch(content, -1) {
				files[string(match[1])] = pipeline.Display(path)
			}
		}
		return nil
	})
	return files
}

// whySignatureStays returns why a function's parameters and results must keep their types, or "".
func (t *target) whySignatureStays(function *types.Func) string {
	name, isMethod := function.Name(), function.Signature().Recv() != nil
	if t.isPublic(function) || isMethod && function.Exported() {
		return name + " is exported, so its signature must stay"
	}
	for cursor := range t.root.Preorder((*ast.InterfaceType)(nil)) {
		for method := range t.TypesInfo.TypeOf(cursor.Node().(ast.Expr)).(*types.Interface).Methods() {
			if isMethod && method.Name() == name {
				return fmt.Sprintf("%s must fit the interface at %s", name, t.where(cursor.Node()))
			}
		}
	}
	return t.whyUnseen(name)
}
