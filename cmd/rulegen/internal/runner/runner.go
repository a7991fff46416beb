package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/batch"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// maxChecked is the largest number of rules that are built with checks for missing facts from the start.
// Checked rule sets have no index, and take about a second to build for each thousand rules. So a larger
// program is first built without checks, and again with them only when some input value lacks a fact.
var maxChecked = 300

// The types that the methods of a [Runner] take and return. A built program shares them through package batch.
type (
	Answer   = batch.Answer
	Columns  = batch.Columns
	Coverage = batch.Coverage
	Facts    = batch.Facts
	Rule     = batch.Rule
	Want     = batch.Want
)

// A Runner runs one rule or rule set. It is safe for concurrent use, but handles one call of [Runner.Run] at a time.
type Runner struct {
	*batch.Description

	subject *Subject
	config  Config

	mu      sync.Mutex
	first   *process
	checked *process // checks for missing facts; built when first, which does not, declines an input value
}

// Build builds a subject that is a rule or rule set. The runner must be closed.
func Build(ctx context.Context, subject *Subject, config Config) (*Runner, error) {
	entry, ok := subject.Decl.(ir.Callable)
	if !ok {
		return nil, fmt.Errorf("%s is not a rule or a rule set", subject.Decl.Head().Name)
	}
	r := &Runner{Description: describe(entry), subject: subject, config: config}
	err := subject.findImports(ctx, probe.Reached(entry))
	if err != nil {
		return nil, err
	}
	imported := listRules(subject.imports.rules())
	callsSets := slices.ContainsFunc(r.Rules, func(rule batch.Listed) bool { return rule.Set != r.Name })
	withoutIndexes := config.Explain || config.Cover && callsSets
	r.first, err = subject.buildRule(ctx, withoutIndexes || len(r.Rules)+len(imported) <= maxChecked, config)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Close ends the runner's processes and deletes their files.
func (r *Runner) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.first.close()
	r.checked.close()
}

// Try evaluates one JSON value. The answer includes the result as JSON, and the steps if the runner was built for them.
// Ending ctx stops a run that hangs.
func (r *Runner) Try(ctx context.Context, value []byte) (only Answer, _ error) {
	count := 0
	for answer, err := range r.Run(ctx, Facts{Data: bytes.NewReader(value), Whole: true}, Want{Result: true, Explain: r.config.Explain}) {
		if err != nil {
			return Answer{}, err
		}
		count++
		if count == 1 {
			only = *answer
		}
	}
	if count != 1 && only.Error == "" {
		return Answer{}, errors.New("the facts must be one JSON value")
	}
	return only, nil
}

// Run is [batch.Description.Run] on the runner's process.
func (r *Runner) Run(ctx context.Context, facts Facts, want Want) iter.Seq2[*Answer, error] {
	return r.Description.Run(r.Evaluator(ctx), facts, want)
}

// Evaluator returns the function that sends a request to the runner's process. Ending ctx stops a run that hangs.
func (r *Runner) Evaluator(ctx context.Context) batch.Evaluator {
	return func(request driver.Request, write func(io.Writer) error) iter.Seq2[*driver.Reply, error] {
		return func(yield func(*driver.Reply, error) bool) {
			r.mu.Lock()
			defer r.mu.Unlock()
			for reply, err := range r.first.ask(ctx, request, write) {
				if err == nil && reply.Incomplete != nil {
					*reply, err = r.askChecked(ctx, request, reply)
				}
				if !yield(reply, err) || err != nil {
					return
				}
			}
		}
	}
}

// askChecked evaluates an input value that the first process declined for lacking a fact. It builds r.checked on first use.
func (r *Runner) askChecked(ctx context.Context, request driver.Request, declined *driver.Reply) (answer driver.Reply, _ error) {
	if r.checked == nil {
		again, err := r.subject.check(r.Name)
		if err != nil {
			return answer, err
		}
		r.checked, err = again.buildRule(ctx, true, r.config)
		if err != nil {
			return answer, err
		}
	}
	request.Table, request.ByName, request.Whole = false, false, true
	answer, err := r.checked.askOnce(ctx, request, declined.Incomplete)
	answer.Line, answer.Input, answer.AllKnown = declined.Line, declined.Input, declined.AllKnown
	return answer, err
}
