package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The modes of the entries of a git tree. Any other mode is that of a regular file.
const (
	modeFolder    = "040000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// maxLinks is how many symbolic links one path may lead through, as on Linux. It ends a cycle of links.
const maxLinks = 40

// A commit is a read-only file system with the content of a git commit. A path means what it would
// in a checkout: links are followed as they were then, and a submodule is at the commit that was recorded for it.
type commit struct {
	root      *entry
	moduleDir string // absolute, as the caller spells it
	prefix    string // the path from the root of the repository to moduleDir

	paths []string // of all files, from the root; nil until they are first needed
}

// An entry is a file, link, folder or submodule of a commit.
type entry struct {
	repo         *repository // which holds the object; for a submodule, the submodule's own repository
	path         string      // from the root of repo, with forward slashes
	mode, object string
	parent       *entry
	children     map[string]*entry // by name; nil until they are first needed
}

func (e *entry) isFolder() bool { return e.mode == modeFolder || e.mode == modeSubmodule }

func openCommit(ctx context.Context, moduleDir, ref string) (*commit, error) {
	repo, prefix, err := findRepository(ctx, moduleDir)
	if err != nil {
		return nil, err
	}
	object, err := repo.git("", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil && ref == "HEAD" {
		return nil, errors.New("nothing has been committed to git yet, so there is no earlier version to compare with")
	} else if err != nil {
		return nil, fmt.Errorf("git has no commit %s", ref)
	}
	return &commit{root: &entry{repo: repo, mode: modeFolder, object: strings.TrimSpace(object)}, moduleDir: moduleDir, prefix: prefix}, nil
}

// Head returns the hash of the last commit of the repository that holds a module's folder, or "" if there is none.
func Head(ctx context.Context, moduleDir string) string {
	head, err := openCommit(ctx, moduleDir, "HEAD")
	if err != nil {
		return ""
	}
	return head.root.object
}

// pathOf converts an absolute path to one from the root of the repository.
func (c *commit) pathOf(absolute string) string {
	relative, err := filepath.Rel(c.moduleDir, absolute)
	if err != nil {
		return ".." // The path is on another drive.
	}
	return path.Join(c.prefix, filepath.ToSlash(relative))
}

// absolute is the inverse of [commit.pathOf].
func (c *commit) absolute(fromRoot string) string {
	return filepath.Join(c.moduleDir, strings.Repeat("../", strings.Count(c.prefix, "/")), fromRoot)
}

// covers reports whether an absolute path is inside the repository.
func (c *commit) covers(absolute string) bool { return filepath.IsLocal(c.pathOf(absolute)) }

// children returns the entries of a folder by name, or none if the commit has no folder at that absolute path.
func (c *commit) children(dir string) (map[string]*entry, error) {
	folder, err := c.resolve(c.root, c.pathOf(dir), new(int))
	if err != nil || folder == nil || !folder.isFolder() {
		return nil, err
	}
	err = folder.list()
	return folder.children, err
}

// readFolder returns the content at the commit of each file in dir that wanted accepts, by file
// name. The content is never nil, even for an empty file.
func (c *commit) readFolder(dir string, wanted func(name string) bool) (map[string][]byte, error) {
	children, err := c.children(dir)
	if err != nil {
		return nil, err
	}
	objects := map[*repository]map[string]string{} // A link may lead into a submodule.
	for name, child := range children {
		if !wanted(name) {
			continue
		}
		file, err := c.resolve(child.parent, name, new(int))
		if err != nil {
			return nil, err
		} else if file == nil || file.isFolder() {
			continue
		}
		if objects[file.repo] == nil {
			objects[file.repo] = map[string]string{}
		}
		objects[file.repo][name] = file.object
	}
	files := map[string][]byte{}
	for repo, byName := range objects {
		err = errors.Join(err, repo.readBlobs(byName, files))
	}
	return files, err
}

// readFile returns the content of a file, or nil if the commit has none at that absolute path.
// It applies git's filters, since a workbook may be kept in Git LFS.
func (c *commit) readFile(absolute string) ([]byte, error) {
	file, err := c.resolve(c.root, c.pathOf(absolute), new(int))
	if err != nil || file == nil || file.isFolder() {
		return nil, err
	}
	content, err := file.repo.git("", "cat-file", "--filters", "--path="+file.path, file.object)
	return append([]byte{}, content...), err
}

// resolve follows a relative path from a folder. It returns nil if the path leads to nothing, or
// out of the repository. links counts the symbolic links that have been followed.
func (c *commit) resolve(at *entry, relative string, links *int) (*entry, error) {
	for name := range strings.SplitSeq(relative, "/") {
		switch {
		case at == nil || !at.isFolder():
			return nil, nil
		case name == "" || name == ".":
			continue
		case name == "..":
			at = at.parent
			continue
		}
		err := at.list()
		if err != nil {
			return nil, err
		}
		at = at.children[name]
		if at != nil && at.mode == modeLink {
			at, err = c.follow(at, links)
			if err != nil {
				return nil, err
			}
		}
	}
	return at, nil
}

func (c *commit) follow(link *entry, links *int) (*entry, error) {
	*links++
	target, err := link.repo.git("", "cat-file", "blob", link.object)
	if err != nil || *links > maxLinks {
		return nil, err
	} else if filepath.IsAbs(target) {
		return c.resolve(c.root, c.pathOf(target), links)
	}
	return c.resolve(link.parent, target, links)
}

// list fills in the children of a folder or submodule.
func (e *entry) list() error {
	if e.children != nil {
		return nil
	}
	listing, err := e.repo.git("", "ls-tree", "-z", "--full-tree", e.object)
	if err != nil && e.mode == modeSubmodule {
		return fmt.Errorf(`the submodule %s was then at commit %.12s, which is not here: run "git submodule update --init", or "git fetch" in the submodule`, filepath.Base(e.repo.dir), e.object)
	} else if err != nil {
		return err
	}
	e.children = map[string]*entry{}
	for line := range strings.SplitSeq(listing, "\x00") {
		about, name, ok := strings.Cut(line, "\t") // "MODE TYPE OBJECT\tNAME"
		if !ok {
			continue
		}
		fields := strings.Fields(about)
		child := &entry{repo: e.repo, path: path.Join(e.path, name), mode: fields[0], object: fields[2], parent: e}
		if child.mode == modeSubmodule {
			child.repo, child.path = repositoryAt(e.repo.ctx, filepath.Join(e.repo.dir, filepath.FromSlash(child.path))), ""
		}
		e.children[name] = child
	}
	return nil
}

// untrackable returns those of the named files in a folder whose content no commit can hold: the
// files that git ignores, and the files that a link puts outside the repository.
func (c *commit) untrackable(dir string, names []string) (found []string) {
	if len(names) == 0 {
		return nil
	}
	var paths []string
	for _, name := range names {
		paths = append(paths, c.pathOf(filepath.Join(dir, name)))
	}
	// check-ignore fails if nothing is ignored, and for a path behind a link or in a submodule,
	// about which git must be asked from inside the folder.
	listed, err := c.root.repo.git(strings.Join(paths, "\x00"), "check-ignore", "-z", "--stdin")
	if err != nil {
		listed, _ = repositoryAt(c.root.repo.ctx, dir).git(strings.Join(names, "\x00"), "check-ignore", "-z", "--stdin")
	}
	ignored := strings.Split(listed, "\x00")
	root, _ := filepath.EvalSymlinks(c.root.repo.dir)
	for i, name := range names {
		target, _ := filepath.EvalSymlinks(filepath.Join(dir, name))
		outside := !strings.HasPrefix(target, strings.TrimSuffix(root, string(os.PathSeparator))+string(os.PathSeparator))
		if outside || slices.Contains(ignored, paths[i]) || slices.Contains(ignored, name) {
			found = append(found, name)
		}
	}
	return found
}
