package pipeline

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// A Plan is what has to change on disk.
type Plan struct {
	Changes  []Change
	Packages int // how many were compiled

	folders []string      // the folders that the run covered
	copies  []*moduleCopy // the copy of the support package in each module
}

// A Change is one file to create, replace or delete.
type Change struct {
	Path     string // absolute
	Old, New []byte // nil where there is no such file
}

// Add plans to change a file from old to new content, and reports whether the two differ. A
// difference in line ends alone does not count, since git may convert them.
func (p *Plan) Add(path string, old, new []byte) bool {
	if (old == nil) == (new == nil) && bytes.Equal(withUnixLines(old), withUnixLines(new)) {
		return false
	}
	p.Changes = append(p.Changes, Change{path, old, new})
	return true
}

func withUnixLines(content []byte) []byte {
	if !bytes.Contains(content, []byte("\r\n")) {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

// Overlay returns the disk as it would be after the plan.
func (p *Plan) Overlay() load.Overlay {
	overlay := load.Overlay{}
	for _, change := range p.Changes {
		overlay[change.Path] = change.New
	}
	return overlay
}

// Diff returns the change as a unified diff.
func (c Change) Diff() string {
	name := filepath.ToSlash(Display(c.Path))
	from, to := name, name
	if c.Old == nil {
		from = "/dev/null"
	} else if c.New == nil {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, string(withUnixLines(c.Old)), string(withUnixLines(c.New)))
}

// changesTo returns the changes that give each path its wanted content, or delete the file if that
// is nil. Only a file with rulegen's header is ever replaced or deleted, and comments above the
// header, such as a licence, are kept.
func changesTo(wanted map[string][]byte) (changes []Change, problems diag.List) {
	var plan, unchanged Plan
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		content := wanted[path]
		old, err := os.ReadFile(path)
		above, ours := load.AboveHeader(old, codegen.Header)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			problems = append(problems, diag.FromError(err)...)
			continue
		case !ours && content != nil:
			problems.Errorf(diag.NewSource(Display(path), old).Line(1), "rulegen has to write this file, but did not make it and will not overwrite it").
				Hintf("rename or delete it; generated files start with %q", codegen.Header)
			continue
		case !ours:
			continue
		case content != nil && len(above) > 0:
			content = slices.Concat(buildLine.ReplaceAll(withUnixLines(above), nil), content)
		}
		if !plan.Add(path, old, content) && content != nil {
			unchanged.Changes = append(unchanged.Changes, Change{path, old, content})
		}
	}
	// On a file system that ignores letter case, deleting A_rules.go also deletes an unchanged
	// a_rules.go. Such a file must be written again.
	for _, kept := range unchanged.Changes {
		if slices.ContainsFunc(plan.Changes, func(c Change) bool { return c.New == nil && strings.EqualFold(c.Path, kept.Path) }) {
			plan.Changes = append(plan.Changes, kept)
		}
	}
	return plan.Changes, problems
}

// buildLine matches a build constraint above the header. It is dropped, because a file may have
// only one and generated files have their own.
var buildLine = regexp.MustCompile(`(?m)^//(go:build| \+build) .*\n+`)

// SavedLike returns text with the byte order mark and the line ends of old, the file's earlier
// content. Rewriting a user's file then keeps the format that their editor chose.
func SavedLike(old []byte, text string) []byte {
	if first, _, _ := bytes.Cut(old, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(old, []byte("\uFEFF")) {
		text = "\uFEFF" + text
	}
	return append([]byte{}, text...)
}
