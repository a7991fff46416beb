package history

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A repository runs git commands in one work tree.
type repository struct {
	ctx context.Context
	dir string
	env []string
}

// locationVariables are the environment variables by which git tells a hook where its repository is.
// They are right only in the folder where the hook starts. In a linked worktree, for example, a hook
// gets GIT_DIR alone, and git then takes whichever folder it is run in for the root of the work tree.
var locationVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"}

// repositoryAt returns the repository that git finds from a folder when no variable says where it is.
func repositoryAt(ctx context.Context, dir string) *repository {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(locationVariables, name)
	})
	return &repository{ctx, dir, env}
}

// findRepository returns the repository that holds a folder, and the path from its root to the folder.
func findRepository(ctx context.Context, dir string) (repo *repository, prefix string, _ error) {
	repo = repositoryAt(ctx, dir)
	if filepath.IsAbs(os.Getenv("GIT_DIR")) && filepath.IsAbs(os.Getenv("GIT_WORK_TREE")) {
		repo.env = os.Environ() // These two mean the same in every folder, and the work tree may have no .git.
	}
	output, err := repo.git("", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return nil, "", fmt.Errorf("the old rules come from a git commit, but %s is in no repository; run git init, and commit the rules before you edit them", dir)
	} else if err != nil {
		return nil, "", err
	}
	root, prefix, _ := strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	repo.dir = filepath.FromSlash(root)
	return repo, prefix, nil
}

// git runs a command with a text as its standard input, and returns its output.
func (r *repository) git(input string, args ...string) (string, error) {
	cmd := exec.CommandContext(r.ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.dir, r.env, strings.NewReader(input)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("the old rules come from git, which is not installed or not on the PATH")
	}
	return string(output), err
}

// readBlobs reads many files with one run of git. For each name in objects, it stores the content of that object in contents.
func (r *repository) readBlobs(objects map[string]string, contents map[string][]byte) error {
	names := slices.Sorted(maps.Keys(objects))
	var request strings.Builder
	for _, name := range names {
		request.WriteString(objects[name] + "\n")
	}
	output, err := r.git(request.String(), "cat-file", "--batch")
	in := bufio.NewReader(strings.NewReader(output))
	for i := 0; i < len(names) && err == nil; i++ {
		var size int
		_, err = fmt.Fscanf(in, objects[names[i]]+" blob %d\n", &size)
		content := make([]byte, size+1) // git writes a line end after the content.
		_, readErr := io.ReadFull(in, content)
		err = cmp.Or(err, readErr)
		contents[names[i]] = content[:size]
	}
	if err != nil {
		return fmt.Errorf("git cannot read the files of the commit: %w", err)
	}
	return nil
}
