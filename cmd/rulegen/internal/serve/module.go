package serve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

var errNotOurs = errors.New("is not one of this module's rules files, nor a file that a saved one names")

// A module is the Go module that is being served. The page names a file by its path relative to the
// module's folder, with forward slashes.
type module struct {
	*load.Module
	start   string // the folder that the command was given
	watcher watcher

	mu     sync.Mutex
	parsed map[string]parsedFile // by absolute path
}

// A parsedFile is the cached syntax tree of a .rules file on disk, with the file's stamp when it
// was parsed.
type parsedFile struct {
	stamp string
	*syntax.File
	lastValid *syntax.File // the tree of the latest version that had no syntax errors
}

// A file is an entry in the list of files that the page may open: a .rules file, or a file that one
// names.
type file struct {
	Path     string   `json:"path"`
	Kind     string   `json:"kind"`     // "rules", "csv", "workbook" or "text"
	Folders  []string `json:"folders"`  // the folders whose rules use the file
	Stamp    string   `json:"stamp"`    // changes whenever the file is written
	Declares []string `json:"declares"` // the kinds of declaration in a .rules file, such as "flow"
	HasTests bool     `json:"hasTests"`

	sheets []string // the sheets of a workbook that the rules name; "" stands for the default sheet
	isData bool     // whether a const reads its list from the file
}

// kinds gives the kind of a file by its extension. The page may write files of all these kinds
// except workbooks. It shows a file with any other extension as read-only text.
var kinds = map[string]string{
	".rules": "rules", ".csv": "csv", ".tsv": "csv", ".xlsx": "workbook", ".xlsm": "workbook",
	".txt": "text", ".json": "text", ".yaml": "text", ".yml": "text", ".toml": "text",
}

func kindOf(name string) string { return kinds[strings.ToLower(filepath.Ext(name))] }

// A draft is the unsaved text of a file, with "\n" for every line end.
type draft struct {
	Text    string
	Version string // the hash of the file when the edit began
}

// A workspace is the module as one request sees it: the files that are on disk at that moment, with
// the request's drafts laid over them.
type workspace struct {
	*module
	files   map[string]*file
	folder  string // the absolute folder of the package that the request is about
	drafts  map[string]draft
	overlay load.Overlay // the drafts again, by absolute path
	stamp   string       // a hash that changes whenever a draft, or any file that a build reads, changes
}

func (m *module) absolute(name string) string { return filepath.Join(m.Dir, filepath.FromSlash(name)) }

func (m *module) relative(name string) string {
	relative, _ := filepath.Rel(m.Dir, name) // Rel gives "" for a path on another drive.
	return filepath.ToSlash(relative)
}

// open lists the module's files and returns the workspace for a request. It refuses a folder that
// is not in the module, and a draft of a file that the page may not write.
func (m *module) open(folder string, drafts map[string]draft) (*workspace, error) {
	w := &workspace{module: m, files: map[string]*file{}, folder: m.absolute(folder), drafts: drafts, overlay: load.Overlay{}}
	folders, err := pipeline.Find(context.Background(), m.Dir, []string{"./..."})
	if err != nil {
		return nil, err
	}
	if !slices.Contains(folders, w.folder) {
		return nil, fmt.Errorf("the folder %s %w", folder, errNotOurs)
	}
	stamp := sha256.New()
	fmt.Fprintln(stamp, m.watcher.countChanges())
	w.scan(folders, stamp)
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		fmt.Fprintf(stamp, "%q %s\n", name, w.files[name].Stamp)
	}
	for _, name := range slices.Sorted(maps.Keys(drafts)) {
		if w.files[name] == nil || kindOf(name) == "" || kindOf(name) == "workbook" {
			return nil, fmt.Errorf("%s %w", name, errNotOurs)
		}
		w.overlay[m.absolute(name)] = []byte(drafts[name].Text)
		fmt.Fprintf(stamp, "%q %d %s", name, len(drafts[name].Text), drafts[name].Text)
	}
	w.stamp = fmt.Sprintf("%x", stamp.Sum(nil))
	return w, nil
}

func stampOf(info fs.FileInfo) string { return fmt.Sprint(info.ModTime().UnixNano(), "-", info.Size()) }

// scan adds to w.files the .rules files in folders and the files that they name. It writes the
// stamps of the folders' Go files, go.mod and go.sum to goStamp.
func (w *workspace) scan(folders []string, goStamp io.Writer) {
	for _, dir := range folders {
		names, _ := load.Overlay(nil).Files(dir) // A folder that cannot be read has no files to show.
		for _, name := range names {
			if load.IsRulesFile(name) {
				w.addRules(filepath.Join(dir, name))
			} else if !load.IsGoFile(name) && name != "go.mod" && name != "go.sum" {
				continue
			} else if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
				fmt.Fprintln(goStamp, dir, name, stampOf(info))
			}
		}
	}
}

// addRules adds a .rules file to w.files, with the files that it names. Only the saved text counts,
// so that a request cannot gain access to a file just by naming it in a draft.
func (w *workspace) addRules(name string) {
	dir := filepath.Dir(name)
	rules := w.add(name, dir)
	if rules == nil {
		return
	}
	tree := w.parse(name, rules.Stamp)
	for _, input := range tree.Inputs {
		w.add(filepath.Join(dir, filepath.FromSlash(input.Value)), dir)
	}
	for _, decl := range tree.Decls {
		if named, ok := decl.(syntax.NamedDecl); ok && !slices.Contains(rules.Declares, named.Head().Keyword) {
			rules.Declares = append(rules.Declares, named.Head().Keyword)
		}
		switch decl := decl.(type) {
		case *syntax.Const:
			if decl.From != nil {
				if f := w.addSheet(dir, decl.From, decl.Sheet); f != nil {
					f.isData = true
				}
			}
		case *syntax.Test:
			rules.HasTests = true
		case *syntax.RuleSet:
			for _, statement := range decl.Body {
				if table, ok := statement.(*syntax.Table); ok {
					w.addSheet(dir, table.File, table.Sheet)
				}
			}
		}
	}
}

// addSheet records that the rules in dir read a sheet of a file. sheet is nil for the default sheet.
// It returns the file's entry, or nil if there is none.
func (w *workspace) addSheet(dir string, named, sheet *syntax.StringLit) *file {
	name := cmp.Or(sheet, &syntax.StringLit{}).Value
	f := w.files[path.Join(w.relative(dir), named.Value)]
	if f != nil && !slices.Contains(f.sheets, name) {
		f.sheets = append(f.sheets, name)
	}
	return f
}

// add records in w.files that the rules in dir use the named file, and returns its entry. It
// returns nil, and adds nothing, if the file does not exist or is outside the module, even by way
// of a link.
func (w *workspace) add(name, dir string) *file {
	root, _ := filepath.EvalSymlinks(w.Dir)
	target, _ := filepath.EvalSymlinks(name)
	inside, _ := filepath.Rel(root, target)
	info, err := os.Stat(name)
	key, folder := w.relative(name), w.relative(dir)
	if err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(inside) || !filepath.IsLocal(key) {
		return nil
	}
	if w.files[key] == nil {
		w.files[key] = &file{Path: key, Kind: cmp.Or(kindOf(name), "text"), Stamp: stampOf(info)}
	}
	f := w.files[key]
	if !slices.Contains(f.Folders, folder) {
		f.Folders = append(f.Folders, folder)
	}
	return f
}

// parse returns the syntax tree of a .rules file on disk, parsing it again only if its stamp has
// changed.
func (m *module) parse(name, stamp string) *syntax.File {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.parsed[name].stamp != stamp {
		content, _ := pipeline.ReadRules(name, nil) // The checker reports a failure to read or parse the file.
		tree, problems := syntax.Parse(diag.NewSource(name, content))
		tree = cmp.Or(tree, &syntax.File{})
		lastValid := tree
		// Keep the tables of the last valid version listed, or a missing bracket would make their
		// drafts impossible to save.
		if problems.HasErrors() {
			lastValid = cmp.Or(m.parsed[name].lastValid, &syntax.File{})
			tree.Inputs, tree.Decls = slices.Concat(tree.Inputs, lastValid.Inputs), slices.Concat(tree.Decls, lastValid.Decls)
		}
		m.parsed[name] = parsedFile{stamp, tree, lastValid}
	}
	return m.parsed[name].File
}

// content reads a file from disk, ignoring its draft. It refuses a file that is not in w.files.
func (w *workspace) content(name string) ([]byte, error) {
	if w.files[name] == nil {
		return nil, fmt.Errorf("%s %w", name, errNotOurs)
	}
	if info, err := os.Stat(w.absolute(name)); err == nil && info.Size() > syntax.MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, syntax.MaxFileSize>>20)
	}
	return os.ReadFile(w.absolute(name))
}
