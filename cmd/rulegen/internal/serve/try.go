package serve

import (
	"context"
	"fmt"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
	"github.com/rulegen/rulegen/runtime/trace"
)

// maxExplained is the largest number of rules for which Try explains a result without being asked.
// A program that explains itself cannot use the rule index, and takes about a second longer to
// build for each thousand rules.
const maxExplained = 300

// A ruleProgram is a compiled program that runs one rule or rule set, with what is needed to show
// its answers on the page.
type ruleProgram struct {
	*runner.Runner
	entry     ir.Callable
	result    types.Type // the Go type of entry's result; a slice for a rule set of mode "all"
	program   *ir.Program
	explained bool
	rows      map[ruleKey][]ir.Row
}

// A ruleKey identifies a rule by what a running program always reports about it. That does not include the
// sheet of a workbook's row or the column of a grid's cell, so ruleProgram.rows looks them up by this key.
// Rows of several sheets can share a key, and the program then reports their sheets too.
type ruleKey struct {
	set, label, file string
	line             int
}

// buildRule compiles a program that runs the named rule or rule set. The program also explains its
// results if it has at most explainUpTo rules.
func buildRule(ctx context.Context, w *workspace, name string, overlay load.Overlay, explainUpTo int) (*ruleProgram, error) {
	subject, err := w.find(ctx, name, pipeline.Options{Overlay: overlay})
	if err != nil {
		return nil, err
	}
	entry, ok := subject.Decl.(ir.Callable)
	if !ok {
		return nil, fmt.Errorf("%s is not a rule or a rule set", name)
	}
	p, rules := &ruleProgram{entry: entry, program: subject.Program, rows: map[ruleKey][]ir.Row{}}, 0
	p.result = entry.Sig().Result
	if set := probe.AsSet(entry); set != nil && set.Mode == ir.ModeAll {
		p.result = types.NewSlice(p.result)
	}
	for _, decl := range probe.Reached(entry) {
		if set := probe.AsSet(decl); set != nil {
			rules += len(set.Clauses)
			for _, c := range set.Clauses {
				if c.Row != nil {
					key := ruleKey{set.Name, c.Label, c.Pos.File, c.Pos.Line}
					p.rows[key] = append(p.rows[key], *c.Row)
				}
			}
		}
	}
	config := printToTerminal
	p.explained = rules <= explainUpTo
	config.Explain = p.explained
	p.Runner, err = runner.Build(ctx, subject, config)
	return p, err
}

// A step is one line of the explanation of a result: a rule that was tried, or a let or a call that
// was evaluated.
type step struct {
	At      place           `json:"at"`
	Kind    string          `json:"kind"` // "rule", "otherwise", "let" or "call"
	Name    string          `json:"name"`
	Outcome string          `json:"outcome"`
	Clause  string          `json:"clause,omitempty"`
	Values  []trace.Operand `json:"values,omitempty"`
	Text    string          `json:"text,omitempty"`
	Steps   []step          `json:"steps,omitempty"`
}

// placeOf returns the place of a rule. sheet chooses among the rows that share its key, and is "" if only one sheet is used.
func (p *ruleProgram) placeOf(w *workspace, rule ruleKey, sheet string) place {
	at := w.lineOf(ir.Pos{File: rule.file, Line: rule.line})
	rows := p.rows[rule]
	if i := slices.IndexFunc(rows, func(row ir.Row) bool { return sheet == "" || row.Sheet == sheet }); i >= 0 {
		at.Sheet, at.Column = rows[i].Sheet, rows[i].Column
	}
	return at
}

func (p *ruleProgram) rules(w *workspace, rules []*runner.Rule) (steps []step) {
	for _, r := range rules {
		key := ruleKey{r.Set, r.Label, r.File, r.Line}
		s := step{At: p.placeOf(w, key, r.Sheet), Kind: "rule", Name: r.Label, Outcome: "fired"}
		if r.Otherwise {
			s.Kind = "otherwise"
		}
		steps = append(steps, s)
	}
	return steps
}

func (p *ruleProgram) steps(w *workspace, set string, taken []*trace.Step) (steps []step) {
	for _, t := range taken {
		key := ruleKey{set, t.Rule, t.File, t.Line}
		s := step{p.placeOf(w, key, t.Sheet), "rule", t.Rule, string(t.Outcome), t.Clause, t.Values, t.Text, nil}
		inner := set
		if t.Let != "" {
			s.Kind, s.Name = "let", t.Let
		} else if t.Call != "" {
			s.Kind, s.Name, inner = "call", t.Call, t.Call
		}
		s.Steps = p.steps(w, inner, t.Steps)
		steps = append(steps, s)
	}
	return steps
}

type caseArgs struct {
	Name  string
	Facts string // JSON
	Why   bool   // explain the result even if there are more than maxExplained rules
}

type tried struct {
	Text      string `json:"text"`
	Error     string `json:"error"`
	Fired     []step `json:"fired"`
	Steps     []step `json:"steps"`
	Explained bool   `json:"explained"`
}

func (s *Server) try(ctx context.Context, w *workspace, args caseArgs) (tried, error) {
	p, answer, err := s.runCase(ctx, w, args)
	if err != nil {
		return tried{}, err
	}
	return tried{answer.Text, answer.Error, p.rules(w, answer.Fired), p.steps(w, args.Name, answer.Explain), p.explained}, nil
}

func (s *Server) runCase(ctx context.Context, w *workspace, args caseArgs) (p *ruleProgram, answer runner.Answer, _ error) {
	release, err := s.programs.acquire(ctx)
	if err != nil {
		return nil, answer, err
	}
	defer release()
	explainUpTo := maxExplained
	if args.Why {
		explainUpTo = 1 << 30
	}
	p, err = cachedProgram(s.programs, func() (*ruleProgram, error) { return buildRule(ctx, w, args.Name, w.overlay, explainUpTo) },
		w.folder, args.Name, w.stamp, fmt.Sprint(args.Why))
	if err != nil {
		return nil, answer, err
	}
	err = withTimeout(ctx, s.timeout, func(ctx context.Context) (err error) {
		answer, err = p.Try(ctx, []byte(args.Facts))
		return err
	})
	return p, answer, err
}
