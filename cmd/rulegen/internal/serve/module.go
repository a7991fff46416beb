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

// A module is the one that is served. The page knows its files by their paths from its folder, with forward slashes.
type module struct {
	*load.Module
	start string // the folder that the command was given

	mu     sync.Mutex
	parsed map[string]parsedFile // by absolute path
}

type parsedFile struct {
	stamp string
	*syntax.File
	sound *syntax.File // as it last was without errors
}

// A file is one that the page may open.
type file struct {
	Path     string   `json:"path"`
	Kind     string   `json:"kind"`     // "rules", "csv", "workbook" or "text"
	Folders  []string `json:"folders"`  // of the rules that use it
	Stamp    string   `json:"stamp"`    // changes when it is written
	Declares []string `json:"declares"` // the keywords of its declarations

	sheets []string // as `table` lines name them
}

// kinds lists what the page may write, and workbooks. Any other file is only shown.
var kinds = map[string]string{
	".rules": "rules", ".csv": "csv", ".tsv": "csv", ".xlsx": "workbook", ".xlsm": "workbook",
	".txt": "text", ".json": "text", ".yaml": "text", ".yml": "text", ".toml": "text",
}

func kindOf(name string) string { return kinds[strings.ToLower(filepath.Ext(name))] }

// A draft is the unsaved text of a file, with "\n" for every line end.
type draft struct {
	Text    string
	Version string // of the content that the edit began with
}

// A workspace is the module as one request sees it.
type workspace struct {
	*module
	files   map[string]*file
	folder  string // absolute; the one that the request is about
	drafts  map[string]draft
	overlay load.Overlay // the drafts
	stamp   string       // changes with anything that a build reads
}

func (m *module) absolute(name string) string { return filepath.Join(m.Dir, filepath.FromSlash(name)) }

func (m *module) relative(name string) string {
	relative, _ := filepath.Rel(m.Dir, name) // "" if there is no way
	return filepath.ToSlash(relative)
}

// open looks at the disk, and refuses a folder or a draft that is not the page's business.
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

// scan lists the files of folders, and writes the stamps of their Go to goStamp.
func (w *workspace) scan(folders []string, goStamp io.Writer) {
	for _, dir := range folders {
		names, _ := load.Overlay(nil).Files(dir) // a folder that cannot be read has nothing to show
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

// addRules lists a rules file and the files that it names on disk. Unsaved text opens no file.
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
		set, ok := decl.(*syntax.RuleSet)
		if !ok {
			continue
		}
		for _, statement := range set.Body {
			if table, ok := statement.(*syntax.Table); ok {
				sheet := cmp.Or(table.Sheet, &syntax.StringLit{}).Value
				if f := w.files[path.Join(w.relative(dir), table.File.Value)]; f != nil && !slices.Contains(f.sheets, sheet) {
					f.sheets = append(f.sheets, sheet)
				}
			}
		}
	}
}

// add lists a file that the rules of a folder use, unless it is missing or a link leads out of the module.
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

func (m *module) parse(name, stamp string) *syntax.File {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.parsed[name].stamp != stamp {
		content, _ := pipeline.ReadRules(name, nil) // checking reports both errors
		tree, problems := syntax.Parse(diag.NewSource(name, content))
		tree = cmp.Or(tree, &syntax.File{})
		sound := tree
		if problems.HasErrors() { // a missing bracket must not take a table, and its unsaved work, from the page
			sound = cmp.Or(m.parsed[name].sound, &syntax.File{})
			tree.Inputs, tree.Decls = slices.Concat(tree.Inputs, sound.Inputs), slices.Concat(tree.Decls, sound.Decls)
		}
		m.parsed[name] = parsedFile{stamp, tree, sound}
	}
	return m.parsed[name].File
}

// content returns a listed file as it is on disk.
func (w *workspace) content(name string) ([]byte, error) {
	if w.files[name] == nil {
		return nil, fmt.Errorf("%s %w", name, errNotOurs)
	}
	if info, err := os.Stat(w.absolute(name)); err == nil && info.Size() > syntax.MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, syntax.MaxFileSize>>20)
	}
	return os.ReadFile(w.absolute(name))
}
