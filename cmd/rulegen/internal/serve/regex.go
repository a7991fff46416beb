package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/excerpt"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

const (
	maxText     = 256 << 10 // bytes to search
	maxLines    = 1500      // lines shown of a pattern's explanation, and of its generated Go
	memberLines = 8         // lines to aim for in the explanation of each pattern of a set

	// To compile a pattern that is typed into the page, it is declared under this name in a .rules
	// file that exists only in the overlay.
	typedName, typedFile = "TypedPattern", "typed_pattern.rules"
)

type regexArgs struct {
	Name    string // the regex or regex set to run, or "" to run Pattern
	Pattern string
	Text    string
	ByLine  bool
}

type searched struct {
	Matches  []span         `json:"matches"` // see [driver.MaxMarks] for which are left out
	Counts   []patternCount `json:"counts"`  // for each pattern that matches, in the set's order
	Fault    *patternFault  `json:"fault,omitempty"`
	Meaning  string         `json:"meaning"`
	Strategy string         `json:"strategy"`
	Go       string         `json:"go"`
}

// A patternCount is the number of all matches of one pattern, listed or not.
type patternCount struct {
	Pattern int    `json:"pattern"`
	Name    string `json:"name"`
	Count   int    `json:"count"`
}

// A patternFault says why a typed pattern is invalid. From and To are the range of the character
// that causes it, in UTF-16 code units.
type patternFault struct {
	Message string `json:"message"`
	From    int    `json:"from"`
	To      int    `json:"to"`
}

// A span is the range of a match or a capture group in the searched text, in UTF-16 code units.
// From and To are -1 for a group that took no part in the match.
type span struct {
	Pattern int    `json:"pattern"` // of a match in a set, the number of its pattern
	Name    string `json:"name"`
	From    int    `json:"from"`
	To      int    `json:"to"`
	Groups  []span `json:"groups"`
}

type regexProgram struct {
	*runner.Exchange
	about searched
}

func (s *Server) regex(ctx context.Context, w *workspace, args regexArgs) (searched, error) {
	if len(args.Text) > maxText {
		return searched{}, fmt.Errorf("the text is longer than the limit of %d KiB", maxText>>10)
	}
	key := []string{w.folder, args.Name, w.stamp}
	if args.Name == "" {
		if _, fault := regex.Parse(args.Pattern); fault != nil {
			_, size := utf8.DecodeRuneInString(args.Pattern[fault.Offset:])
			return searched{Fault: &patternFault{fault.Message, assist.UTF16Len(args.Pattern[:fault.Offset]), assist.UTF16Len(args.Pattern[:fault.Offset+size])}}, nil
		}
		key = []string{args.Pattern}
	}
	release, err := s.programs.acquire(ctx)
	if err != nil {
		return searched{}, err
	}
	defer release()
	p, err := cachedProgram(s.programs, func() (*regexProgram, error) { return buildRegex(ctx, w, args) }, key...)
	if err != nil {
		return searched{}, err
	}
	texts, starts := []string{args.Text}, []int{0}
	if args.ByLine {
		texts = strings.Split(strings.TrimSuffix(args.Text, "\n"), "\n")
	}
	for i, text := range texts {
		starts = append(starts, starts[i]+len(text)+1)
	}
	var marks []driver.Marked
	err = withTimeout(ctx, s.timeout, func(ctx context.Context) (err error) {
		marks, err = p.Mark(ctx, texts)
		return err
	})
	offsets := utf16Offsets(args.Text)
	spanOf := func(mark driver.Marked, base int) span {
		if mark.Start < 0 {
			return span{Name: mark.Name, From: -1, To: -1}
		}
		return span{mark.Pattern, mark.Name, offsets[base+mark.Start], offsets[base+mark.End], nil}
	}
	reply := p.about
	reply.Counts = countByPattern(marks)
	for _, mark := range marks {
		match := spanOf(mark, starts[mark.Text])
		for _, group := range mark.Groups {
			match.Groups = append(match.Groups, spanOf(group, starts[mark.Text]))
		}
		reply.Matches = append(reply.Matches, match)
	}
	return reply, err
}

func countByPattern(marks []driver.Marked) []patternCount {
	counts := map[int]patternCount{}
	for _, mark := range marks {
		counts[mark.Pattern] = patternCount{mark.Pattern, mark.Name, counts[mark.Pattern].Count + 1 + mark.Omitted}
	}
	return slices.SortedFunc(maps.Values(counts), func(a, b patternCount) int { return a.Pattern - b.Pattern })
}

// typedOverlay returns an overlay in which the folder dir has a declaration of pattern, and no other
// source. The pattern then runs whatever errors the folder has, and shares no Go with its rules.
func typedOverlay(dir, pattern string) load.Overlay {
	overlay := load.Overlay{}
	names, _ := overlay.Files(dir) // Loading the package reports a folder that cannot be read.
	for _, name := range names {
		if !slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, name) {
			overlay[filepath.Join(dir, name)] = nil
		}
	}
	quoted := strconv.Quote(pattern)
	if strconv.CanBackquote(pattern) {
		quoted = "`" + pattern + "`"
	}
	overlay[filepath.Join(dir, typedFile)] = []byte("regex " + typedName + " = " + quoted)
	return overlay
}

func buildRegex(ctx context.Context, w *workspace, args regexArgs) (*regexProgram, error) {
	overlay, typed := w.overlay, filepath.Join(w.folder, typedFile)
	if args.Name == "" {
		args.Name, overlay = typedName, typedOverlay(w.folder, args.Pattern)
	}
	p := &regexProgram{}
	var decl ir.Decl
	subject, err := w.find(ctx, args.Name, pipeline.Options{Overlay: overlay, TraceHIR: func(_ string, program *hir.Program) {
		if decl != nil {
			_, p.about.Strategy = excerpt.HIR(program, decl)
		}
	}})
	problems, _ := errors.AsType[diag.List](err)
	for _, d := range problems {
		if d.Severity == diag.Error && w.placeOf(d.Range).Path == w.relative(typed) {
			return nil, errors.New(strings.TrimSpace(d.Message + "\n" + d.Hint))
		}
	}
	if err != nil {
		return nil, err
	}
	decl = subject.Decl
	var meaning []string
	switch decl := decl.(type) {
	case *ir.Regex:
		meaning = decl.Pattern.Explain(maxLines)
	case *ir.RegexSet:
		for i, m := range decl.Members {
			meaning = append(meaning, strings.TrimSpace(fmt.Sprintf("%d. %s", i, m.Label)), "    "+m.Pattern.Source)
			if len(meaning) < maxLines {
				for _, line := range m.Pattern.Explain(memberLines) {
					meaning = append(meaning, "        "+line)
				}
			}
		}
	default:
		return nil, fmt.Errorf("%s is not a regex or a regex set", args.Name)
	}
	p.Exchange, err = runner.Open(ctx, subject, printToTerminal)
	if err != nil {
		return nil, err
	}
	code, _ := excerpt.Go(args.Name, p.Generated) // The Go has been compiled, so parsing it cannot fail.
	p.about.Meaning, p.about.Go, p.Generated = shorten(meaning), shorten(strings.Split(code, "\n")), nil
	return p, nil
}

func shorten(lines []string) string {
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], fmt.Sprintf("… and %d more lines", len(lines)-maxLines))
	}
	return strings.Join(lines, "\n")
}
