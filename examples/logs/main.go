// Logs summarizes a web server's access log, with the regex in access.rules.
// It reads the files that are named, or else standard input:
//
//	go run ./examples/logs examples/logs/sample.log
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	longestLine = 1 << 20
	shownRows   = 5
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("logs: ")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: logs [file ...]\nSummarizes access logs. With no file, it reads standard input.")
	}
	flag.Parse()
	if err := run(flag.Args(), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(files []string, stdin io.Reader, stdout io.Writer) error {
	s := summary{statuses: tally{}, paths: tally{}, clients: tally{}}
	if len(files) == 0 {
		if err := s.read("standard input", stdin); err != nil {
			return err
		}
	}
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(s.read(name, file), file.Close()); err != nil {
			return err
		}
	}
	if s.requests == 0 && s.skipped > 0 {
		return fmt.Errorf("%s: neither this line nor any other is in the Common or Combined Log Format", s.firstSkipped)
	}
	_, err := io.WriteString(stdout, s.String())
	return err
}

type summary struct {
	requests, skipped        int
	bytes                    int64
	firstSkipped             string
	statuses, paths, clients tally
}

func (s *summary) read(name string, input io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	number := 1
	for ; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if entry, ok := AccessLine.Parse(line); ok {
			s.add(entry)
		} else if line != "" {
			s.skipped++
			s.firstSkipped = cmp.Or(s.firstSkipped, fmt.Sprint(name, ":", number))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than %d bytes", name, number, longestLine)
	}
	return lines.Err()
}

// add counts one log line's request, status, client, path and size in s. rulegen makes the type of
// entry from the regex's named groups.
func (s *summary) add(entry AccessLineGroups) {
	s.requests++
	s.statuses[entry.Status]++
	s.clients[entry.Client]++
	if entry.Method != "" {
		s.paths[entry.Method+" "+entry.Path]++
	}
	// The size is "-" when the response had no body.
	if size, err := strconv.ParseInt(entry.Size, 10, 64); err == nil {
		s.bytes += size
	}
}

func (s *summary) String() string {
	text := fmt.Sprintf("Requests: %d\nBytes sent: %d\n", s.requests, s.bytes)
	if s.skipped > 0 {
		text += fmt.Sprintf("Lines in another format: %d, the first at %s\n", s.skipped, s.firstSkipped)
	}
	return text + s.statuses.top("statuses") + s.paths.top("paths") + s.clients.top("clients")
}

type tally map[string]int

// top returns a heading made from title, and a line with the count and the key for each of the
// shownRows commonest keys.
func (t tally) top(title string) string {
	keys := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
	text := "\nTop " + title + "\n"
	for _, key := range keys[:min(len(keys), shownRows)] {
		// Quoting keeps what a client sent from controlling the terminal.
		quoted := strconv.Quote(key)
		if quoted == `"`+key+`"` {
			quoted = key
		}
		text += fmt.Sprintf("%8d  %s\n", t[key], quoted)
	}
	return text
}
