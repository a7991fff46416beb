package history

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	embedLine     = regexp.MustCompile(`(?m)^[ \t]*//go:embed[ \t](.*)`)
	embedArgument = regexp.MustCompile("`[^`]*`" + `|"(?:\\.|[^"\\])*"|\S+`)
)

// addEmbedded adds the old content of the files that the go:embed lines of a Go file in dir name.
func (r *reader) addEmbedded(dir string, goSource []byte) (err error) {
	for _, line := range embedLine.FindAllSubmatch(goSource, -1) {
		for _, pattern := range embedArgument.FindAllString(string(line[1]), -1) {
			if unquoted, err := strconv.Unquote(pattern); err == nil {
				pattern = unquoted
			}
			if pattern = strings.TrimPrefix(pattern, "all:"); fs.ValidPath(pattern) {
				err = errors.Join(err, r.addMatching(dir, strings.Split(pattern, "/")))
			}
		}
	}
	return err
}

// addMatching restores the files below dir that a pattern matches, and deletes those that are new.
// pattern has a glob for each level of folders. A folder that it matches is taken whole.
func (r *reader) addMatching(dir string, pattern []string) error {
	if len(pattern) == 0 {
		pattern = []string{"*"}
	}
	old, err := r.commit.children(dir)
	if err != nil {
		return err
	}
	isFolder := map[string]bool{} // for each name that dir has today, or had then
	present, _ := os.ReadDir(dir) // The folder may be gone today.
	for _, entry := range present {
		isFolder[entry.Name()] = entry.IsDir()
	}
	for name, entry := range old {
		isFolder[name] = entry.isFolder()
	}
	var added []string
	for name := range isFolder {
		file := filepath.Join(dir, name)
		switch matches, _ := path.Match(pattern[0], name); {
		case !matches || name == ".git":
		case isFolder[name]:
			err = errors.Join(err, r.addMatching(file, pattern[1:]))
		case len(pattern) > 1:
		case old[name] != nil:
			err = errors.Join(err, r.addNamedFile(file))
		case !isSource(name): // Whether a new source stays is decided with its package.
			added = append(added, name)
			r.Overlay[file] = nil
		}
	}
	// A file that git ignores, such as a built web page, stays: the package would not build without it.
	for _, name := range r.commit.untrackable(dir, added) {
		delete(r.Overlay, filepath.Join(dir, name))
	}
	return err
}
