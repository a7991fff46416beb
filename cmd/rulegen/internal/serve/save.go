package serve

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
)

type saved struct {
	Files map[string]diskFile `json:"files"` // as they now are on disk, by path
	generated
}

// save writes all drafts or none, and then generates the Go. It refuses if any file has changed
// since its draft was begun. Rules with errors are saved, as any editor would save them, but their
// Go stays as it was.
func (s *Server) save(ctx context.Context, w *workspace, _ struct{}) (saved, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	var plan pipeline.Plan
	reply, folders := saved{Files: map[string]diskFile{}}, []string{}
	nameOfTarget := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(w.drafts)) {
		target, err := filepath.EvalSymlinks(w.absolute(name))
		if err != nil {
			return reply, err
		} else if other, edited := nameOfTarget[target]; edited {
			return reply, fmt.Errorf("%s and %s are the same file, through a link, so nothing was saved. Discard your changes to one of them, and save again", other, name)
		}
		nameOfTarget[target] = name
		old, err := w.content(name)
		if err != nil {
			return reply, err
		}
		if versionOf(old) != w.drafts[name].Version {
			return reply, fmt.Errorf("%s was changed on disk while you edited it, so nothing was saved", name)
		}
		content, err := rewrite(old, w.drafts[name].Text)
		if err != nil {
			return reply, fmt.Errorf("%s %w", name, err)
		}
		if !bytes.Equal(old, content) {
			// The plan replaces a file by renaming another, which the file's own permissions do not prevent.
			if info, err := os.Stat(target); err == nil && info.Mode().Perm()&0o200 == 0 {
				return reply, fmt.Errorf("%s is read-only, so nothing was saved. Make it writable or discard your changes to it, and save again", name)
			}
			plan.Changes = append(plan.Changes, pipeline.Change{Path: w.absolute(name), Old: old, New: content})
		}
		reply.Files[name], err = newDiskFile(content)
		if err != nil {
			return reply, fmt.Errorf("%s has a character that cannot be stored in a text file, so nothing was saved", name)
		}
		for _, folder := range w.files[name].Folders {
			folders = append(folders, w.absolute(folder))
		}
	}
	err := plan.Apply()
	if err != nil {
		return reply, err
	}
	reply.generated = w.writeGo(ctx, folders)
	return reply, nil
}
