package pipeline

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/frontend/load"
)

// A Plan is what has to change on disk.
type Plan struct {
	Changes  []Change
	Packages int // how many were compiled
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
	name := filepath.ToSlash(load.Display(c.Path))
	from, to := name, name
	if c.Old == nil {
		from = "/dev/null"
	} else if c.New == nil {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, string(withUnixLines(c.Old)), string(withUnixLines(c.New)))
}

// Apply makes all the changes or, if one fails, none. Every new content is first written beside
// its place, so a full disk or a read-only folder is met before anything is replaced.
func (p *Plan) Apply() (err error) {
	for _, change := range p.Changes {
		// Planning takes a while, and someone may have saved the file since it was read.
		if now, _ := os.ReadFile(change.Path); !bytes.Equal(now, change.Old) && !bytes.Equal(now, change.New) {
			return fmt.Errorf("%s changed while rulegen ran, so nothing was written: run it again", load.Display(change.Path))
		}
	}
	var undo []func() error
	defer func() {
		if err != nil {
			for _, step := range slices.Backward(undo) {
				if failure := step(); !errors.Is(failure, fs.ErrNotExist) {
					err = errors.Join(err, failure)
				}
			}
		}
	}()
	staged := make([]string, len(p.Changes))
	for i, change := range p.Changes {
		if change.New == nil {
			continue
		}
		for _, dir := range missingFolders(filepath.Dir(change.Path)) {
			if err := os.MkdirAll(dir, 0o777); err != nil { // a run beside this one may have made it
				return err
			}
			undo = append(undo, func() error { return os.Remove(dir) })
		}
		if staged[i], err = stage(change); err != nil {
			return fmt.Errorf("writing %s: %w", load.Display(change.Path), err)
		}
		undo = append(undo, func() error { return os.Remove(staged[i]) })
	}
	for i, change := range p.Changes {
		if change.New == nil {
			err = os.Remove(change.Path)
		} else {
			err = os.Rename(staged[i], change.target())
		}
		if err != nil {
			return err
		}
		undo = append(undo, change.revert)
	}
	return nil
}

// target returns the file to replace: where Path is a link, the file behind it.
func (c Change) target() string {
	if real, err := filepath.EvalSymlinks(c.Path); err == nil {
		return real
	}
	return c.Path
}

func (c Change) revert() error {
	if c.Old == nil {
		return os.Remove(c.Path)
	}
	return os.WriteFile(c.Path, c.Old, 0o666)
}

// missingFolders returns dir and the folders above it that do not exist, outermost first.
func missingFolders(dir string) []string {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}

// stage writes a change's new content to a hidden file beside its target, with the target's permissions.
func stage(change Change) (string, error) {
	name := filepath.Join(filepath.Dir(change.target()), ".rulegen-"+strings.ToLower(rand.Text()))
	err := os.WriteFile(name, change.New, 0o666)
	if info, missing := os.Stat(change.Path); err == nil && missing == nil {
		err = os.Chmod(name, info.Mode().Perm())
	}
	if err != nil {
		os.Remove(name)
		return "", errors.Unwrap(err) // without the hidden file's name
	}
	return name, nil
}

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
