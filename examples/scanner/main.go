// Scanner walks folders and reports the secrets in their files, with the patterns
// in secrets.toml. It exits with 1 if it finds any:
//
//	go run ./examples/scanner docs
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const largestFile = 64 << 20

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: scanner FOLDER...")
		os.Exit(2)
	}
	s := scanner{out: os.Stdout, problems: os.Stderr}
	for _, root := range os.Args[1:] {
		s.walk(root)
	}
	os.Exit(s.status)
}

type scanner struct {
	out, problems io.Writer
	status        int // 1 once there is a secret, and 2 once a file could not be searched
}

func (s *scanner) walk(root string) {
	// WalkDir follows no link, but the one that the user names is meant.
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			err = s.search(path)
		}
		if err != nil {
			fmt.Fprintln(s.problems, "scanner:", err)
			s.status = 2
		}
		return nil
	})
}

func (s *scanner) search(path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return fmt.Errorf("%s is over %d MiB, and was not searched", path, largestFile>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	line, counted := 1, 0
	for m := range Secrets.MatchesBytes(content) {
		line, counted = line+bytes.Count(content[counted:m.Start], []byte("\n")), m.Start
		groups := Secrets.AppendGroupsBytes(nil, content, m.Pattern, m.Start)
		fmt.Fprintf(s.out, "%s:%d: %s: %q\n", path, line, Secrets.Name(m.Pattern), masked(content, groups))
		s.status = max(s.status, 1)
	}
	return nil
}

// masked returns the match in text that has the given groups, with asterisks in place of its first
// group. That group is the secret, which a report must not spread further.
func masked(text []byte, groups []int) string {
	if len(groups) < 4 || groups[2] < 0 {
		return string(text[groups[0]:groups[1]])
	}
	return string(text[groups[0]:groups[2]]) + "********" + string(text[groups[3]:groups[1]])
}
