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

	rulegen "github.com/rulegen/rulegen/runtime"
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
	for m, err := range Secrets.MatchesReader(file) {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		fmt.Fprintf(s.out, "%s:%d: %s: %q\n", path, m.Line, Secrets.Name(m.Pattern), masked(file, m))
		s.status = max(s.status, 1)
	}
	return nil
}

// masked returns the text of a match in file, with asterisks in place of its first group. That group
// is the secret, which a report must not spread further.
func masked(file io.ReaderAt, m rulegen.StreamMatch) string {
	// \b and lookarounds must see the text around the match, so read the match again with a margin.
	const stars, margin = "********", 1024
	start := int(min(m.Start, margin))
	text := make([]byte, start+len(m.Text)+margin)
	n, _ := file.ReadAt(text, m.Start-int64(start)) // it reads less near the end of the file
	groups := Secrets.AppendGroupsBytes(nil, text[:n], m.Pattern, start)
	switch {
	case groups == nil || string(text[start:groups[1]]) != m.Text: // the file has changed, or the margin is too small
		return stars
	case len(groups) < 4 || groups[2] < 0:
		return m.Text
	}
	return string(text[start:max(groups[2], start)]) + stars + string(text[min(groups[3], groups[1]):groups[1]])
}
