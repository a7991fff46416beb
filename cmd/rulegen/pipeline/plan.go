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

	folders []string      // that were looked at
	copies  []*moduleCopy // of the support package, in their modules
}

// A Change is one file to create, replace or delete.
type Change struct {
	Path     string // absolute
	Old, New []byte // nil where there is no such file
}

// Add plans a change, and reports whether it is one. Line ends do not count, since git may convert them.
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

// changesTo returns what gives files, by path, the wanted content, or removes them where that is nil.
// Only a file with our header is ever replaced or deleted, and what stands above the header is kept.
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
	// Where letter case is ignored, a file that seems to be there may be about to go under another name.
	for _, kept := range unchanged.Changes {
		if slices.ContainsFunc(plan.Changes, func(c Change) bool { return c.New == nil && strings.EqualFold(c.Path, kept.Path) }) {
			plan.Changes = append(plan.Changes, kept)
		}
	}
	return plan.Changes, problems
}

// A file has room for only one build constraint, and generated ones have their own.
var buildLine = regexp.MustCompile(`(?m)^//(go:build| \+build) .*\n+`)

// SavedLike returns new text for a person's file, with the byte order mark and the line ends
// that their editor gave the old.
func SavedLike(old []byte, text string) []byte {
	if first, _, _ := bytes.Cut(old, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(old, []byte("\uFEFF")) {
		text = "\uFEFF" + text
	}
	return append([]byte{}, text...)
}
