package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rulegen/rulegen/frontend/sheet"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// An Input is a file that a .rules file names, such as a table or a pattern file.
type Input struct {
	File    string // absolute
	Name    string // File as messages show it
	Content []byte
	Err     error // why the file cannot be used, worded to follow its name, as in "does not exist"
}

// Text returns the input as text. It is UTF-8, or UTF-16 with a byte order mark.
func (in *Input) Text() (*diag.Source, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), in.Content)
	if err != nil || !utf8.Valid(text) || strings.Contains(string(text), "\x00") {
		return nil, errors.New("is not UTF-8 text; save it again, choosing the encoding UTF-8")
	}
	return diag.NewSource(in.Name, text), nil
}

// ReadInputs reads every file that the package's .rules files name into p.Inputs.
func (p *Package) ReadInputs(overlay Overlay) {
	p.Inputs = map[string]*Input{}
	for _, file := range p.Files {
		for _, path := range file.Inputs {
			if p.Inputs[path.Value] == nil {
				in := &Input{File: filepath.Join(p.Dir, filepath.FromSlash(path.Value))}
				in.Name = p.Config.Display(in.File)
				in.Content, in.Err = p.readInput(path.Value, in.File, overlay)
				p.Inputs[path.Value] = in
			}
		}
	}
}

// hasInputs reports whether all that the .rules files name has been read.
func (p *Package) hasInputs() bool {
	for _, file := range p.Files {
		for _, path := range file.Inputs {
			if p.Inputs[path.Value] == nil {
				return false
			}
		}
	}
	return true
}

// readInput reads the file that a .rules file names as path. It refuses a file outside the module,
// which another checkout might not have.
func (p *Package) readInput(path, file string, overlay Overlay) ([]byte, error) {
	if strings.ContainsAny(path, `\:`) || strings.HasPrefix(path, "/") {
		return nil, errors.New("must be a path from this folder, with forward slashes")
	}
	within := func(root, file string) bool {
		relative, err := filepath.Rel(root, file)
		return err == nil && filepath.IsLocal(relative)
	}
	root, _ := filepath.EvalSymlinks(p.Module.Dir)
	target, unresolved := filepath.EvalSymlinks(file)
	if !within(p.Module.Dir, file) || unresolved == nil && !within(root, target) {
		return nil, errors.New("is outside the module; copy it in")
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("is not a file")
	} else if err == nil && info.Size() > syntax.MaxFileSize {
		return nil, fmt.Errorf("is larger than the limit of %d MiB", syntax.MaxFileSize>>20)
	}
	content, err := overlay.ReadFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("does not exist")
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	return content, sheet.CheckNotPointer(content)
}
