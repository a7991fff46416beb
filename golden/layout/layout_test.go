// Package layout_test holds the project to the layout in docs/architecture.md.
package layout_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	module = "github.com/rulegen/rulegen/"
	root   = "../.."
	// dropIn is the package that stands in for regexp, and so the one part of the runtime that may import it.
	dropIn = "runtime/regexp/"
)

// mayImport lists, for each top-level folder, the others that it may import. Tests are exempt,
// since they build their inputs with earlier stages.
var mayImport = map[string][]string{
	"ir":       {"runtime"},
	"runtime":  {},
	"frontend": {"ir", "runtime"},
	"hir":      {"ir"},
	"opt":      {"ir", "hir"},
	"lower":    {"ir", "hir", "runtime"},
	"codegen":  {"ir", "hir", "runtime"},
	"docs":     {},
	"cmd":      {"frontend", "ir", "hir", "opt", "lower", "codegen", "runtime", "docs"},
	"golden":   {"frontend", "ir", "hir", "opt", "lower", "codegen", "runtime", "cmd"},
	"examples": {"runtime"},
}

// refusal says why a file of the folder may not import path, or is empty.
func refusal(folder, path string) string {
	inside, ours := strings.CutPrefix(path, module)
	first, _, _ := strings.Cut(inside, "/")
	allowed, known := mayImport[folder]
	switch {
	case !known:
		return "the layout has no folder " + folder
	case ours && first != folder && !slices.Contains(allowed, first):
		return folder + " may not import " + first
	case folder != "cmd" && folder != "examples" && path == "os/signal":
		return "only commands handle signals"
	case folder == "runtime" && strings.Contains(first, "."):
		return "the runtime uses only the standard library"
	case folder == "runtime" && (path == "regexp" || path == "regexp/syntax" || path == "C"):
		return "the runtime uses neither regexp nor cgo"
	}
	return ""
}

func TestImportsFollowTheLayout(t *testing.T) {
	seen := map[string]bool{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(filepath.ToSlash(path), root+"/")
		folder, _, _ := strings.Cut(name, "/")
		seen[folder] = true
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if why := refusal(folder, imported); why != "" && !(imported == "regexp" && strings.HasPrefix(name, dropIn)) {
				t.Errorf("%s imports %s: %s", name, imported, why)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for folder := range mayImport {
		if !seen[folder] {
			t.Errorf("found no Go file in %s", folder)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{"ir", module + "frontend/diag"},
		{"lower", module + "opt"},
		{"runtime", module + "ir"},
		{"runtime", "golang.org/x/text/cases"},
		{"runtime", "regexp"},
		{"frontend", "os/signal"},
		{"tools", "fmt"},
	} {
		if refusal(c[0], c[1]) == "" {
			t.Errorf("%s may import %s", c[0], c[1])
		}
	}
}

// Editors and the formatter need only the parser, which must not bring a workbook library with it.
func TestParserDoesNotReadWorkbooks(t *testing.T) {
	dependencies, err := exec.Command("go", "list", "-deps", module+"frontend/syntax").Output()
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(dependencies), "excelize") {
		t.Error("frontend/syntax depends on excelize")
	}
}
