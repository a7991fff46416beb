// Package docs tests the examples in the project's Markdown pages.
package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// The blocks of a page that are marked "rules" are the files of one package. Its Go files are
// the page's "go" blocks that start with a package clause, and those in testdata/NAME, where
// NAME is the page's path less "docs/" and ".md".
func TestExamplesCompileAndPassTheirTests(t *testing.T) {
	module := harness.New(t, nil)
	root := os.DirFS("../..")
	tested := map[string]bool{}
	err := fs.WalkDir(root, ".", func(page string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && page != "." && (entry.Name() == "testdata" || entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if err != nil || path.Ext(page) != ".md" {
			return err
		}
		text, err := fs.ReadFile(root, page)
		name := strings.TrimSuffix(strings.TrimPrefix(page, "docs/"), ".md")
		tested[name] = writePage(module, name, strings.ReplaceAll(string(text), "\r\n", "\n"))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if !tested["language"] || !tested["guide"] {
		t.Fatalf("found examples in these pages: %v", tested)
	}
	if warnings := module.Generate("./..."); len(warnings) > 0 {
		t.Error(module.Messages(warnings))
	}
	module.Vet()
	module.Go("test", "-vet=off", "./...")
}

// writePage writes the package for a page, and reports whether it has one. Each file is named
// for the line of its block.
func writePage(module *harness.Module, name, text string) bool {
	files := map[string]string{}
	hasRules := false
	for _, match := range fenced.FindAllStringSubmatchIndex(text, -1) {
		language, code := text[match[2]:match[3]], text[match[4]:match[5]]
		if language == "rules" || language == "go" && strings.HasPrefix(code, "package ") {
			files[fmt.Sprintf("%s/line%d.%s", name, 1+strings.Count(text[:match[0]], "\n"), language)] = code
			hasRules = hasRules || language == "rules"
		}
	}
	if !hasRules {
		return false
	}
	if _, err := os.Stat("testdata/" + name); err == nil {
		module.Copy(name, "testdata/"+name)
	}
	for file, code := range files {
		module.Write(file, code)
	}
	return true
}
