package record

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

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
	longest   time.Duration // in its longest search
	compiling time.Duration
}

func (u *tally) total() time.Duration { return u.searching + u.compiling }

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
			if _, err := fmt.Sscan(rest, &more.known, &more.searches, &more.searching, &more.longest, &more.compiling); err == nil {
				*usage = tally{more.known, usage.searches + more.searches, usage.searching + more.searching,
					max(usage.longest, more.longest), usage.compiling + more.compiling}
				p.total += more.total()
			}
		}
	}
}

// IsEmpty reports whether no pattern was compiled in a recording build.
func (p *Profile) IsEmpty() bool { return len(p.patterns) == 0 && p.unlogged.total() == 0 }

// share returns the part of the total time, from 0 to 1, that a duration is.
func (p *Profile) share(d time.Duration) float64 { return float64(d) / float64(max(p.total, 1)) }
