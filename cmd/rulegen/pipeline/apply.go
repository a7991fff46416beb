package pipeline

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
	"github.com/rulegen/rulegen/frontend/load"
)

// maxTries limits how often a write is repeated because a concurrent run of rulegen undid it.
const maxTries = 20

// Apply makes all the changes or, if one fails, none. It takes no context, and a signal that would
// end the program waits for it, because stopping halfway would leave output that does not compile.
func (p *Plan) Apply() error { return interrupt.Postpone(p.applyAll) }

func (p *Plan) applyAll() error {
	for _, change := range p.Changes {
		// Planning takes a while, and someone may have saved the file since it was read.
		if now, _ := os.ReadFile(change.Path); !bytes.Equal(now, change.Old) && !bytes.Equal(now, change.New) && p.copyHolding(change.Path) == nil {
			return fmt.Errorf("%s changed while rulegen ran, so nothing was written: run it again", Display(change.Path))
		}
	}
	p.removeStaged()
	// Concurrent runs for other packages may change what the support package must hold. Each run
	// scans the module again after writing, so the last one to write sees the output of all.
	for changes, tries := p.Changes, 0; len(changes) > 0; tries++ {
		if tries == maxTries {
			return errors.New("another program keeps changing the support package: run rulegen again")
		}
		err := p.apply(changes)
		if err != nil {
			return err
		}
		changes = nil
		for _, c := range p.copies {
			rescanned := scanModule(c.module)
			rescanned.dropIn = c.dropIn
			more, problems := rescanned.changes(nil)
			if problems.HasErrors() {
				return problems
			}
			changes = append(changes, more...)
		}
	}
	return nil
}

// copyHolding returns the copy of the support package that a file belongs to, or nil.
func (p *Plan) copyHolding(path string) *moduleCopy {
	if i := slices.IndexFunc(p.copies, func(c *moduleCopy) bool { return c.holds(path) }); i >= 0 {
		return p.copies[i]
	}
	return nil
}

// apply makes changes, and undoes them if one fails. It first writes all new contents to temporary
// files, so that a full disk or a read-only folder is found before any file is replaced.
func (p *Plan) apply(changes []Change) (err error) {
	var undo []func() error
	defer func() {
		if err != nil {
			for _, step := range slices.Backward(undo) {
				failure := step()
				if !errors.Is(failure, fs.ErrNotExist) {
					err = errors.Join(err, failure)
				}
			}
		}
	}()
	staged := map[string]string{}
	for _, change := range changes {
		if change.New == nil {
			continue
		}
		for _, dir := range missingFolders(filepath.Dir(change.Path)) {
			err := os.MkdirAll(dir, 0o777) // Mkdir would fail if a concurrent run has just made it.
			if err != nil {
				return err
			}
			undo = append(undo, func() error { return os.Remove(dir) })
		}
		name, err := stage(change)
		if err != nil {
			return err
		}
		staged[change.Path] = name
		undo = append(undo, func() error { return os.Remove(name) })
	}
	// Delete first: on a file system that ignores letter case, a new file may have the name of one
	// to delete.
	for _, change := range changes {
		if change.New != nil {
			continue
		}
		err := os.Remove(change.Path)
		if err != nil && (p.copyHolding(change.Path) == nil || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
		undo = append(undo, change.revert)
	}
	for _, change := range changes {
		if change.New == nil {
			continue
		}
		err := replace(change, staged[change.Path])
		if err != nil {
			return err
		}
		undo = append(undo, change.revert)
	}
	for _, change := range changes {
		if c := p.copyHolding(change.Path); c != nil && change.New == nil {
			removeIfEmpty(filepath.Dir(change.Path), c.module.Dir)
		}
	}
	return nil
}

// removeIfEmpty removes dir and the folders above it, short of root, as long as they are empty.
func removeIfEmpty(dir, root string) {
	for ; dir != root; dir = filepath.Dir(dir) {
		// os.Remove would delete a link even to a full folder.
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			return
		}
		err := os.Remove(dir)
		if err != nil {
			return
		}
	}
}

// replace renames a staged file to the change's target. If the staged file is gone, because a
// concurrent run deleted it as a leftover, it is written again.
func replace(change Change, staged string) error {
	for tries := 0; ; tries++ {
		err := os.Rename(staged, change.target())
		if !errors.Is(err, fs.ErrNotExist) || tries == maxTries {
			return err
		}
		staged, err = stage(change)
		if err != nil {
			return err
		}
	}
}

// target returns the file to replace: Path or, if Path is a symbolic link, the file that it points
// to.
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

var stagedName = regexp.MustCompile(`^\.rulegen-[a-z2-7]{26,}$`)

// stage writes a change's new content to a hidden file beside its target, with the target's permissions.
func stage(change Change) (string, error) {
	name := filepath.Join(filepath.Dir(change.target()), ".rulegen-"+strings.ToLower(rand.Text()))
	err := os.WriteFile(name, change.New, 0o666)
	if info, missing := os.Stat(change.Path); err == nil && missing == nil {
		err = os.Chmod(name, info.Mode().Perm())
		if errors.Is(err, fs.ErrNotExist) { // A concurrent run deleted it, and replace will stage it again.
			err = nil
		}
	}
	if err != nil {
		os.Remove(name)
		return "", fmt.Errorf("writing %s: %w", Display(change.Path), errors.Unwrap(err)) // without the hidden file's name
	}
	return name, nil
}

// removeStaged deletes the temporary files that a killed run has left in the plan's folders. It
// ignores errors.
func (p *Plan) removeStaged() {
	folders := slices.Clone(p.folders)
	for _, change := range p.Changes {
		folders = append(folders, filepath.Dir(change.target()))
	}
	for _, c := range p.copies {
		_ = fs.WalkDir(os.DirFS(c.dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				folders = append(folders, filepath.Join(c.dir, name))
			}
			return nil
		})
	}
	slices.Sort(folders)
	for _, dir := range slices.Compact(folders) {
		names, _ := load.Overlay(nil).Files(dir)
		for _, name := range names {
			if stagedName.MatchString(name) {
				os.Remove(filepath.Join(dir, name))
			}
		}
	}
}
