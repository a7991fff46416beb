package serve

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	gomodule "golang.org/x/mod/module"
	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// starters holds the small working examples from which new files are made.
//
//go:embed starters.txtar
var starters []byte

// folders lists the folders of the module in which a new file may be made.
func (s *Server) folders(ctx context.Context, w *workspace, _ struct{}) ([]string, error) {
	folders, err := pipeline.Find(ctx, w.Dir, []string{"./..."})
	folders = slices.DeleteFunc(folders, w.isSupportCode)
	for i, dir := range folders {
		folders[i] = w.relative(dir)
	}
	return folders, err
}

// isSupportCode reports whether dir is part of rulegen's support package. Rules there would break the build.
func (w *workspace) isSupportCode(dir string) bool {
	return strings.HasPrefix(w.relative(dir)+"/", pipeline.RuntimeFolder+"/")
}

type createArgs struct {
	Starter string // the name of a folder in starters.txtar
	Name    string // of the new files, as the user typed it
}

// fileStem matches the names that a new file may have before its extension. They need no quoting
// in a rules file, and cannot lead out of the folder.
var fileStem = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]{0,59}$`)

// create writes the files of a starter to the request's folder, generates the folder's Go, and
// returns the path of the file to open. It replaces no file. If the folder's other rules have
// errors, the files are still written, and the Go stays as it was.
func (s *Server) create(ctx context.Context, w *workspace, args createArgs) (path string, _ error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	if w.isSupportCode(w.folder) {
		return "", errors.New("this folder holds rulegen's own code; choose another")
	}
	stem := strings.Join(strings.Fields(args.Name), "-")
	if kindOf(stem) == "rules" || kindOf(stem) == "csv" {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	if !fileStem.MatchString(stem) {
		return "", errors.New(`the name must start with a letter or a digit, and have up to 60 letters, digits, "-" and "_"`)
	}
	if gomodule.CheckFilePath(stem+".rules") != nil {
		return "", fmt.Errorf("a Go module cannot have a file named %s on every system; choose another name", stem)
	}
	files, output, err := w.planStarter(ctx, args.Starter, stem)
	if err != nil {
		return "", err
	}
	err = files.Apply()
	if err == nil && output != nil {
		err = output.Apply()
	}
	return w.relative(files.Changes[len(files.Changes)-1].Path), err
}

// planStarter returns the new files of a starter, and the changes to the folder's Go that follow
// from them. output is nil if the folder's other rules have errors.
func (w *workspace) planStarter(ctx context.Context, starter, stem string) (files, output *pipeline.Plan, _ error) {
	_, before := pipeline.Generate(ctx, []string{w.folder}, pipeline.Options{})
	isOld := func(d *diag.Diagnostic) bool {
		return slices.ContainsFunc(before, func(old *diag.Diagnostic) bool { return old.Message == d.Message })
	}
	var refusal diag.List
	// The package may already declare the name, as it does a Go type Order beside a new order.rules.
	for _, suffix := range []string{"", "Rules", "Rules2"} {
		files, err := w.starterFiles(starter, stem, declaredName(stem)+suffix)
		if err != nil {
			return nil, nil, err
		}
		output, problems := pipeline.Generate(ctx, []string{w.folder}, pipeline.Options{Overlay: files.Overlay()})
		if kindOf(files.Changes[0].Path) == "csv" {
			return files, output, nil // The example's columns need not fit the user's own rules, and the grid marks what to change.
		}
		if refusal = slices.DeleteFunc(problems, isOld); !refusal.HasErrors() {
			return files, output, nil
		}
	}
	first := refusal.Sorted()[0]
	if at := w.placeOf(first.Range); at.Path != "" {
		return nil, nil, fmt.Errorf("no file was made, because of %s: %s", at.Path, first.Message)
	}
	return nil, nil, fmt.Errorf("no file was made: %s", first.Message)
}

// starterFiles returns the files of a starter, with stem in their file names and name for their
// declaration. It refuses if the folder has one of those files. If the folder's rules already name
// the starter's CSV file, only that file is made.
func (w *workspace) starterFiles(starter, stem, name string) (*pipeline.Plan, error) {
	taken, err := os.ReadDir(w.folder)
	if err != nil {
		return nil, err
	}
	all := txtar.Parse(starters).Files
	hasCSV := slices.ContainsFunc(all, func(file txtar.File) bool { return file.Name == starter+"/FILE.csv" })
	onlyCSV := hasCSV && w.namesFile(stem+".csv")
	plan, fillIn := &pipeline.Plan{}, strings.NewReplacer("FILE", stem, "NAME", name)
	for _, file := range all {
		base, wanted := strings.CutPrefix(file.Name, starter+"/")
		if !wanted || onlyCSV && kindOf(base) != "csv" {
			continue
		}
		base = fillIn.Replace(base)
		// Names that differ only in letter case are one file on Windows and macOS.
		if i := slices.IndexFunc(taken, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), base) }); i >= 0 {
			return nil, fmt.Errorf("there is already a file %s in this folder; choose another name", taken[i].Name())
		}
		plan.Add(filepath.Join(w.folder, base), nil, []byte(fillIn.Replace(string(file.Data))))
	}
	if len(plan.Changes) == 0 {
		return nil, fmt.Errorf("there is no starter %q", starter)
	}
	return plan, nil
}

// namesFile reports whether the saved rules of the request's folder name a file in that folder.
func (w *workspace) namesFile(base string) bool {
	isBase := func(input *syntax.StringLit) bool { return filepath.Clean(input.Value) == base }
	for _, f := range w.files {
		if name := w.absolute(f.Path); f.Kind == "rules" && filepath.Dir(name) == w.folder && slices.ContainsFunc(w.parse(name, f.Stamp).Inputs, isBase) {
			return true
		}
	}
	return false
}

// declaredName makes an exported Go name of a file's name: "parcel-fees" gives ParcelFees, and
// "2027" gives Rules2027.
func declaredName(stem string) string {
	name := ir.Words(stem)
	if !token.IsExported(name) {
		return "Rules" + name
	}
	return name
}
