package serve

import (
	"bytes"
	"context"
	"fmt"
	"math/big"
	"path"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/history"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/runtime/trace"
)

// maxChanges is how many changed cases a comparison lists. Its counts and totals cover all cases.
const maxChanges = 200

type compareArgs struct {
	Name          string
	File          string // the name of the uploaded file of cases, whose extension gives its format
	Data          []byte
	Commit        bool // compare with git's HEAD instead of the saved files
	IgnoreUnknown bool
}

type compared struct {
	Inputs  int      `json:"inputs"`
	Changed int      `json:"changed"`
	Failed  int      `json:"failed"`
	Failure string   `json:"failure"` // the line and error of the first case that failed in both versions
	Changes []change `json:"changes"`
	Totals  []total  `json:"totals"`
	// Never lists the rules that no case fired.
	Never []step `json:"never"`
}

type change struct {
	Line  int             `json:"line"`
	Facts []trace.Operand `json:"facts"`
	Old   tried           `json:"old"`
	New   tried           `json:"new"`

	number int // the position of the case in the file, from 1
}

type total struct {
	Name   string `json:"name"`
	Inputs int    `json:"inputs"`
	Old    string `json:"old"`
	New    string `json:"new"`
	Change string `json:"change"`
}

func (s *Server) compare(ctx context.Context, w *workspace, args compareArgs) (reply compared, _ error) {
	if len(args.Data) > maxUpload {
		return reply, fmt.Errorf("%s is larger than the limit of %d MiB", args.File, maxUpload>>20)
	}
	release, err := s.programs.acquire(ctx)
	if err != nil {
		return reply, err
	}
	defer release()
	now, err := cachedProgram(s.programs, func() (*ruleProgram, error) { return buildRule(ctx, w, args.Name, w.overlay, -1) }, "new", w.folder, args.Name, w.stamp)
	if err != nil {
		return reply, err
	}
	old, err := s.earlier(ctx, w, args)
	if err != nil {
		return reply, fmt.Errorf("%s cannot be run as it was before: %v", args.Name, err)
	}
	facts := runner.Facts{Name: path.Base(args.File), Data: bytes.NewReader(args.Data), IgnoreUnknown: args.IgnoreUnknown}
	facts.IgnoreOption = "ticking “Skip columns that the rules do not know”"
	side := func(p *ruleProgram, s runner.Side) tried {
		return tried{Text: s.Text, Error: s.Error, Fired: p.rules(w, s.Rules)}
	}
	err = withTimeout(ctx, batchFactor*s.timeout, func(ctx context.Context) error {
		c, err := runner.Compare(ctx, old.Runner, now.Runner, facts, func(c *runner.Comparison, found *runner.Change) {
			if found != nil && len(reply.Changes) < maxChanges {
				reply.Changes = append(reply.Changes, change{Line: found.Line, Old: side(old, found.Old), New: side(now, found.New), number: c.Inputs})
			}
		})
		if err != nil {
			return err
		}
		reply.Inputs, reply.Changed, reply.Failed, reply.Never = c.Inputs, c.Changed, c.Failed, now.rules(w, c.Coverage.Never())
		reply.Failure = fmt.Sprintf("line %d: %s", c.Failure.Line, c.Failure.Error)
		for _, t := range c.Totals {
			reply.Totals = append(reply.Totals, total{t.Name, t.Inputs, decimal(&t.Old), decimal(&t.New), decimal(new(big.Rat).Sub(&t.New, &t.Old))})
		}
		return addFacts(ctx, now.Runner, facts, reply.Changes)
	})
	return reply, err
}

// uncommitted reports whether the saved sources of the request's folder differ from those in git's
// HEAD. It is false if the commit lacks some of the rules or tables, or if there is no commit.
func (s *Server) uncommitted(ctx context.Context, w *workspace, _ struct{}) (bool, error) {
	snapshot, err := history.AtCommit(ctx, w.folder, "HEAD")
	return err == nil && len(snapshot.Overlay) > 0 && snapshot.Hint() == "", nil
}

// lastCommit names git's HEAD. A new commit changes no file of the module, so the page's poll does not notice one.
func (s *Server) lastCommit(ctx context.Context, w *workspace, _ struct{}) (string, error) {
	return history.Head(ctx, w.Dir), nil
}

// earlier builds the old version for a comparison: the rules as they are saved on disk or, if
// args.Commit is set, as they are in git's HEAD.
func (s *Server) earlier(ctx context.Context, w *workspace, args compareArgs) (*ruleProgram, error) {
	disk, err := w.open(w.relative(w.folder), nil)
	snapshot := &history.Snapshot{}
	if err == nil && args.Commit {
		snapshot, err = history.AtCommit(ctx, w.folder, "HEAD")
	}
	if err != nil {
		return nil, err
	}
	program, err := cachedProgram(s.programs, func() (*ruleProgram, error) { return buildRule(ctx, w, args.Name, snapshot.Overlay, -1) },
		"old", w.folder, args.Name, disk.stamp, versionOf(fmt.Appendf(nil, "%q", snapshot.Overlay)))
	if hint := snapshot.Hint(); err != nil && hint != "" {
		err = fmt.Errorf("%w\n%s", err, hint)
	}
	return program, err
}

// addFacts sets the Facts of each change to the names and values of its input. A comparison does
// not keep the inputs, so addFacts runs facts through rules again, as far as the last change.
func addFacts(ctx context.Context, rules *runner.Runner, facts runner.Facts, changes []change) error {
	if len(changes) == 0 {
		return nil
	}
	var names []string
	number := 0
	for answer, err := range rules.Run(ctx, facts, runner.Want{Input: true, Columns: func(c runner.Columns) { names = c.Input }}) {
		number++
		if err != nil {
			return err
		} else if number < changes[0].number {
			continue
		}
		for i, text := range answer.Input[:min(len(names), len(answer.Input))] {
			if text != "" {
				changes[0].Facts = append(changes[0].Facts, trace.Operand{Name: names[i], Text: text})
			}
		}
		changes = changes[1:]
		if len(changes) == 0 {
			break
		}
	}
	return nil
}

func decimal(r *big.Rat) string {
	places, _ := r.FloatPrec() // A sum of decimals has a finite number of places, so nothing is rounded.
	return r.FloatString(places)
}
