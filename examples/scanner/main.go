// Scanner walks folders and reports the secrets in their files, with the patterns
// in secrets.toml. It exits with 1 if it finds any:
//
//	go run ./examples/scanner docs
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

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

// search reads the file as a stream, so a file of any size takes little memory.
func (s *scanner) search(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	source := source{file: file}
	for m, err := range Secrets.MatchesReader(file) {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		groups, err := source.groups(m)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, m.Line, err)
		}
		fmt.Fprintf(s.out, "%s:%d: %s: %q\n", path, m.Line, Secrets.Name(m.Pattern), masked(m.Text, groups))
		s.status = max(s.status, 1)
	}
	return nil
}

// masked returns the text of a match with asterisks in place of the first group that took part.
// That group is the secret, which a report must not spread further.
func masked(text string, groups []int) string {
	for span := range slices.Chunk(groups[2:], 2) {
		if span[0] >= 0 {
			// A group inside a lookaround may lie outside the match.
			offset := func(at int) int { return min(max(at-groups[0], 0), len(text)) }
			return text[:offset(span[0])] + "********" + text[offset(span[1]):]
		}
	}
	return text
}
