package serve

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

type generated struct {
	Problems []problem `json:"problems"` // if any is an error, no Go was written
	Folders  []string  `json:"folders"`  // that were generated
}

// goState compares the generated Go of the request's folder, and of the folders that it imports, with
// the saved rules. It returns "missing" if the folder has never been generated, and "outdated" if
// generating would change the Go. Otherwise, and for rules with errors, it returns "".
func (s *Server) goState(ctx context.Context, w *workspace, _ struct{}) (string, error) {
	names, err := load.Overlay(nil).Files(w.folder)
	if err != nil || !slices.ContainsFunc(names, load.IsRulesFile) {
		return "", err
	} else if !slices.ContainsFunc(names, load.IsOutputName) {
		return "missing", nil
	}
	// The plan also has changes to the support package, which may be due to any other folder.
	isOutput := func(change pipeline.Change) bool { return load.IsOutputName(filepath.Base(change.Path)) }
	plan, _ := pipeline.Generate(ctx, w.foldersBehind(ctx), pipeline.Options{})
	if plan != nil && slices.ContainsFunc(plan.Changes, isOutput) {
		return "outdated", nil
	}
	return "", nil
}

// generate brings the Go that [Server.goState] looks at up to date with the saved rules.
func (s *Server) generate(ctx context.Context, w *workspace, _ struct{}) (generated, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	folders := w.foldersBehind(ctx)
	for _, f := range w.files {
		// A table that has changed is out of date in every folder that reads it.
		if slices.Contains(f.Folders, w.relative(w.folder)) {
			for _, folder := range f.Folders {
				folders = append(folders, w.absolute(folder))
			}
		}
	}
	return w.writeGo(ctx, folders), nil
}

// foldersBehind returns the module's folders whose saved rules decide the results of the request's
// folder: that folder, and those that it imports.
func (w *workspace) foldersBehind(ctx context.Context) []string {
	return slices.DeleteFunc(withImported(w.folder, pipeline.LoadConfig(ctx, nil)), func(dir string) bool {
		return !w.Holds(filepath.Join(dir, "go.mod"))
	})
}

// writeGo generates the folders, and those that import them, from the saved files.
func (w *workspace) writeGo(ctx context.Context, folders []string) (reply generated) {
	ctx = context.WithoutCancel(ctx) // The sources are saved, so generate their Go even if the browser disconnects.
	folders = w.withImporters(ctx, folders)
	output, problems := pipeline.Generate(ctx, folders, pipeline.Options{})
	if !problems.HasErrors() {
		problems = diag.FromError(output.Apply())
	}
	for _, dir := range folders {
		reply.Folders = append(reply.Folders, w.relative(dir))
	}
	reply.Problems = w.problems(problems)
	return reply
}

// withImported returns dir, followed by the folders with rules that it imports, directly or not.
func withImported(dir string, config load.Config) []string {
	pkg, problems := load.Read(dir, config)
	if problems.HasErrors() {
		return []string{dir}
	}
	return append([]string{dir}, load.ImportedFolders([]*load.Package{pkg}, config)...)
}

// withImporters returns the folders that must be generated after an edit in the given folders:
// those folders, and every folder whose rules import one of them.
func (w *workspace) withImporters(ctx context.Context, folders []string) (all []string) {
	seen, config := map[string]bool{}, pipeline.LoadConfig(ctx, nil)
	edited := func(dir string) bool { return slices.Contains(folders, dir) }
	for _, f := range w.files {
		dir := w.absolute(f.Folders[0])
		if f.Kind != "rules" || seen[dir] {
			continue
		}
		seen[dir] = true
		if edited(dir) {
			all = append(all, dir)
		} else if pkg, problems := load.Read(dir, config); !problems.HasErrors() && slices.ContainsFunc(load.ImportedFolders([]*load.Package{pkg}, config), edited) {
			all = append(all, dir)
		}
	}
	slices.Sort(all)
	return all
}
