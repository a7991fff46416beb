// Package history reads the rules of a module as they were at a git commit.
package history

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// AtCommit returns the overlay that gives the module of an absolute folder its .rules files, the
// files that they name and its Go as they were at a git commit. Its dependencies stay as they are.
// It only reads from git.
func AtCommit(ctx context.Context, dir, ref string) (load.Overlay, error) {
	module, err := load.ModuleOf(dir)
	if err != nil {
		return nil, err
	}
	g := repository{ctx, module}
	present, err := g.output("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	commit, err := g.output("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("git has no commit %s", ref)
	}
	commit = strings.TrimSpace(commit)
	tree, err := g.output("ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}

	overlay := load.Overlay{}
	for name := range strings.SplitSeq(present, "\x00") {
		if g.isSource(name) {
			overlay[g.path(name)] = nil
		}
	}
	var sources, objects []string
	modes := map[string]string{}
	for entry := range strings.SplitSeq(tree, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		modes[name], _, _ = strings.Cut(about, " ")
		if !g.isSource(name) {
			continue
		} else if strings.HasPrefix(about, regularFile) {
			sources, objects = append(sources, name), append(objects, about[strings.LastIndex(about, " ")+1:])
		} else {
			delete(overlay, g.path(name))
		}
	}
	var named []string
	err = g.readObjects(objects, func(i int, content []byte) {
		overlay[g.path(sources[i])] = content
		if load.IsRulesFile(path.Base(sources[i])) {
			file, _ := syntax.Parse(diag.NewSource(sources[i], content)) // whose errors matter only if it is compiled
			for _, input := range file.Inputs {
				named = append(named, path.Join(path.Dir(sources[i]), input.Value))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, name := range named {
		if !strings.HasPrefix(modes[name], regularFile) {
			overlay[g.path(name)] = nil // what it held then is not known
			continue
		}
		content, err := g.output("cat-file", "--filters", commit+":./"+name) // a workbook may be in Git LFS
		if err != nil {
			return nil, err
		}
		overlay[g.path(name)] = append([]byte{}, content...)
	}
	dropNeedless(overlay)
	return overlay, nil
}

// regularFile starts the mode of what is no link or submodule.
const regularFile = "100"

// dropNeedless leaves out what is so on disk, and generated files, which the pipeline makes anew.
// Only the output of a .rules file that was not there goes with it.
func dropNeedless(overlay load.Overlay) {
	for name, content := range overlay {
		now, _ := os.ReadFile(name)
		source, _, _ := strings.Cut(filepath.Base(name), "_rules.go")
		rules, known := overlay[filepath.Join(filepath.Dir(name), source+".rules")]
		generated := load.IsOutputName(name) && (load.HasHeader(content, codegen.Header) || load.HasHeader(now, codegen.Header))
		if generated && known && rules == nil {
			overlay[name] = nil
		} else if generated || (content == nil) == (now == nil) && bytes.Equal(content, now) {
			delete(overlay, name)
		}
	}
}

type repository struct {
	ctx    context.Context
	module *load.Module
}

func (g repository) path(name string) string {
	return filepath.Join(g.module.Dir, filepath.FromSlash(name))
}

func (g repository) isSource(name string) bool {
	base := path.Base(name)
	return (load.IsRulesFile(base) || load.IsGoFile(base) && !strings.HasSuffix(base, "_test.go")) &&
		!strings.HasPrefix(name, "vendor/") && !strings.HasPrefix(name, pipeline.RuntimeFolder+"/")
}

func (g repository) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(g.ctx, "git", args...)
	cmd.Dir = g.module.Dir
	return cmd
}

func (g repository) output(args ...string) (string, error) {
	output, err := g.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("the old rules come from git, which is not installed or not on the PATH")
	}
	return string(output), err
}

// readObjects calls visit with the content of each object.
func (g repository) readObjects(objects []string, visit func(i int, content []byte)) error {
	cmd := g.command("cat-file", "--batch")
	cmd.Stdin = strings.NewReader(strings.Join(objects, "\n"))
	output, err := cmd.Output()
	in := bufio.NewReader(bytes.NewReader(output))
	for i := 0; i < len(objects) && err == nil; i++ {
		var size int
		_, err = fmt.Fscanf(in, objects[i]+" blob %d\n", &size)
		content := make([]byte, size+1) // and a line end
		_, cut := io.ReadFull(in, content)
		err = cmp.Or(err, cut)
		visit(i, content[:size])
	}
	if err != nil {
		return fmt.Errorf("git cannot read the files of the commit: %w", err)
	}
	return nil
}
