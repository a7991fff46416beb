package record

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
	"github.com/rulegen/rulegen/frontend/load"
)

// A Profile is what the processes of one recording did with a module's drop-in package.
type Profile struct {
	patterns map[string]*tally
	// unlogged adds up the unknown patterns that a process met after it had reached the limits.
	unlogged tally
	// truncated is set if the log became full, so that the profile lacks the end of the run.
	truncated bool

	total time.Duration // of all patterns
}

// A tally is the time that one pattern took.
type tally struct {
	known     bool // to the build that ran
	searches  int64
	searching time.Duration // in all its searches
	compiling time.Duration
	longest   []time.Duration // up to maxStalls of its longest searches, in ascending order
}

// maxStalls is the most searches of one pattern that [tally.steadyTime] leaves out.
const maxStalls = 8

// manySearches is the number of searches from which one that was stalled can be told from the others.
const manySearches = 10

// add counts a line of the log: the times in more, and the longest of its searches.
func (t *tally) add(more tally, longest time.Duration) {
	t.known = more.known
	t.searches += more.searches
	t.searching += more.searching
	t.compiling += more.compiling
	t.longest = append(t.longest, longest)
	slices.Sort(t.longest)
	t.longest = t.longest[max(0, len(t.longest)-maxStalls):]
}

func (t *tally) total() time.Duration { return t.searching + t.compiling }

// steadyTime returns the time of a pattern's searches without the longest few: one if they are
// many, and one more for each thousand. On a busy machine, a single search during which the process was
// not running can outweigh all the others.
func (t *tally) steadyTime() time.Duration {
	steady := t.searching
	if t.searches >= manySearches {
		stalls := int(min(1+t.searches/1000, int64(len(t.longest))))
		for _, stall := range t.longest[len(t.longest)-stalls:] {
			steady -= stall
		}
	}
	return steady
}

// Profile reads what has been recorded for a module of the session.
func (s *Session) Profile(module *load.Module) (*Profile, error) {
	log, err := os.Open(s.logPath(module))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return readProfile(log)
}

// readProfile reads a log, whose format hook/hook.go describes. It skips a line that is cut short,
// as a process that is killed or still running may leave it.
func readProfile(log io.Reader) (*Profile, error) {
	p := &Profile{patterns: map[string]*tally{}}
	byID := map[string]*tally{"0": &p.unlogged}
	lines, size := bufio.NewReader(log), 0
	for {
		line, err := lines.ReadString('\n')
		if err == io.EOF {
			p.truncated = size >= MaxLog
			return p, nil
		} else if err != nil {
			return nil, err
		}
		size += len(line)
		kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		id, rest, _ := strings.Cut(rest, " ")
		switch usage := byID[id]; {
		case kind == "pattern" && usage == nil:
			if pattern, err := strconv.Unquote(rest); err == nil {
				byID[id] = new(tally)
				p.patterns[pattern] = byID[id]
			}
		case kind == "time" && usage != nil:
			var more tally
			var longest time.Duration
			if _, err := fmt.Sscan(rest, &more.known, &more.searches, &more.searching, &longest, &more.compiling); err == nil {
				usage.add(more, longest)
				p.total += more.total()
			}
		}
	}
}

// IsEmpty reports whether no pattern was compiled in a recording build.
func (p *Profile) IsEmpty() bool { return len(p.patterns) == 0 && p.unlogged.total() == 0 }

// isUnknown reports whether a pattern of the profile ran on Go's regexp only because the build did not
// know it. No recording helps a pattern that always runs there, so that does not count.
func (p *Profile) isUnknown(pattern string) bool {
	return !p.patterns[pattern].known && !known.NeedsStandard(pattern)
}

// share returns the part of the total time, from 0 to 1, that a duration is.
func (p *Profile) share(d time.Duration) float64 { return float64(d) / float64(max(p.total, 1)) }
