package history

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

var (
	generateLine = regexp.MustCompile(`(?m)^//go:generate[ \t].*`)
	quotedText   = regexp.MustCompile("`[^`]*`" + `|"[^"\n]*"`)
	// pathWord matches a relative path that starts with ./ or ../, or that ends in an extension.
	pathWord = regexp.MustCompile(`\.\.?/[\pL\pN_./-]*[\pL\pN_]|[\pL\pN_][\pL\pN_./-]*\.\pL[\pL\pN]*`)
)

// addStandIn lets today's content of a Go file in dir, of which git can have no copy, stand in for its
// old content. What the file imports and embeds is still taken from the commit.
//
// addStandIn fails if the file was generated from one that has changed since the commit, such as rates.go from rates.yaml.
// The old version would have the new rates, and the two versions would seem to agree.
func (r *reader) addStandIn(dir, name string) error {
	file := filepath.Join(dir, name)
	delete(r.Overlay, file)
	content, err := os.ReadFile(file)
	if err != nil || !load.IsGoFile(name) {
		return nil // The build reports a file that it cannot read.
	}
	source, err := r.changedSource(dir, content)
	if err != nil {
		return err
	} else if source != "" {
		return fmt.Errorf("%s has no copy of %s, which git ignores, and today's copy cannot stand in, because %s has changed since: commit the generated file together with its source",
			r.ref, pipeline.Display(file), pipeline.Display(source))
	}
	return r.addUsedBy(dir, name, content)
}

// changedSource returns a file from which goSource, a Go file in dir, was generated, and which differs from
// the commit. It returns "" if there is none. The sources of generated Go are the files that its opening
// comments name, those that the go:generate lines of dir name, and those whose names such a Go file has in quotes.
func (r *reader) changedSource(dir string, goSource []byte) (string, error) {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", goSource, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil || !ast.IsGenerated(parsed) {
		return "", nil
	}
	mentions := [][]byte{goSource[:parsed.Package-parsed.FileStart]}
	present, _ := load.Overlay(nil).Files(dir)
	for _, name := range present {
		if load.IsGoFile(name) {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			mentions = append(mentions, generateLine.FindAll(content, -1)...)
		}
	}
	sources, err := r.commit.filesNamedIn(dir, mentions)
	for _, source := range sources {
		if load.IsGoFile(filepath.Base(source)) { // It may be the generator.
			content, _ := os.ReadFile(source)
			read, readErr := r.commit.filesNamedIn(dir, quotedText.FindAll(content, -1))
			sources, err = append(sources, read...), errors.Join(err, readErr)
		}
	}
	if err != nil {
		return "", err
	}
	for _, source := range sources {
		old, err := r.commit.readFile(source)
		now, _ := os.ReadFile(source)
		if err != nil || !bytes.Equal(withoutCR(old), withoutCR(now)) {
			return source, err
		}
	}
	return "", nil
}

func withoutCR(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r"), nil) }

// filesNamedIn returns the absolute paths of the files of the commit, other than .rules files, that texts name.
// A path starts from dir, and a folder stands for the files directly in it. Generators also write paths from folders of
// their own, as in "source: query.sql", so a path that leads to nothing from dir stands for each file whose path ends in it.
func (c *commit) filesNamedIn(dir string, texts [][]byte) (files []string, _ error) {
	if c.paths == nil {
		listing, err := c.root.repo.git("", "ls-tree", "-r", "-z", "--name-only", "--full-tree", c.root.object)
		if err != nil {
			return nil, err
		}
		c.paths = strings.Split(listing, "\x00")
	}
	for _, word := range pathWord.FindAllString(string(bytes.Join(texts, []byte("\n"))), -1) {
		fromDir := path.Join(c.pathOf(dir), word)
		isNamed := func(file string) bool { return file == fromDir || path.Dir(file) == fromDir }
		if !slices.ContainsFunc(c.paths, isNamed) {
			isNamed = func(file string) bool { return file == word || strings.HasSuffix(file, "/"+word) }
		}
		for _, file := range c.paths {
			if isNamed(file) && file != "" && !load.IsRulesFile(path.Base(file)) {
				files = append(files, c.absolute(file))
			}
		}
	}
	return files, nil
}
