// Audit counts the lines of Go source that deserve a second look. It reads its patterns from
// checks.txt when it starts, and tries each on every line.
//
// It is an ordinary program in a module of its own, and uses Go's regexp. To make it faster, run
// these in this folder:
//
//	rulegen adopt ./...
//	rulegen record -- go run . "$(go env GOROOT)/src/os"
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A check is a named pattern, with the number of lines that it has matched.
type check struct {
	name    string
	pattern *regexp.Regexp
	lines   int
}

func main() {
	log.SetFlags(0)
	checksFile := flag.String("checks", "checks.txt", "the `file` of checks: on each line a name, spaces and a pattern")
	verbose := flag.Bool("v", false, "print each finding")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: audit [-checks FILE] [-v] FOLDER...")
	}
	checks, err := readChecks(*checksFile)
	if err != nil {
		log.Fatal(err)
	}
	for _, root := range flag.Args() {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
				return err
			}
			return audit(path, checks, *verbose)
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	for _, c := range checks {
		fmt.Printf("%7d %s\n", c.lines, c.name)
	}
}

// readChecks reads and compiles a file of checks. It skips blank lines and those that start with #.
func readChecks(path string) ([]*check, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var checks []*check
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		if len(words) == 1 {
			return nil, fmt.Errorf("%s:%d: expected a name and a pattern", path, i+1)
		}
		_, source, _ := strings.Cut(line, words[0])
		pattern, err := regexp.Compile(strings.TrimSpace(source))
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		checks = append(checks, &check{name: words[0], pattern: pattern})
	}
	return checks, nil
}

// audit tries each check on each line of a file.
func audit(path string, checks []*check, verbose bool) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		line = bytes.TrimRight(line, "\r\n")
		for _, c := range checks {
			found := c.pattern.Find(line)
			if found == nil {
				continue
			}
			c.lines++
			if verbose {
				fmt.Printf("%s:%d: %s: %q\n", path, number, c.name, found)
			}
		}
	}
	return nil
}
