package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
	"github.com/rulegen/rulegen/runtime/trace"
)

// maxChecked is the largest number of rules that are built with checks for missing facts from the start.
// Checked rule sets have no index, and take about a second to build for each thousand rules. So a larger
// program is first built without checks, and again with them only when some input value lacks a fact.
var maxChecked = 300

// A Runner runs one rule or rule set. It is safe for concurrent use, but handles one call of [Runner.Run] at a time.
type Runner struct {
	Name   string
	Params []*ir.Var
	Rules  []*Rule // the rules of every rule set in the package that an evaluation may reach

	rules   map[trace.Firing]*Rule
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
	r := &Runner{Name: entry.Head().Name, Params: entry.Sig().Params, subject: subject, config: config}
	r.Rules, r.rules = listRules(probe.Reached(entry))
	err := subject.findImports(ctx, probe.Reached(entry))
	if err != nil {
		return nil, err
	}
	imported, _ := listRules(subject.imports.rules())
	callsSets := slices.ContainsFunc(r.Rules, func(rule *Rule) bool { return rule.Set != r.Name })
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

// An Answer is the outcome for one input value. Error is set if the value could not be read, or if the evaluation failed.
type Answer struct {
	driver.Answer
	Fired []*Rule       // each firing in order, including those in called rule sets
	Cells []driver.Part // the result, if [Want.Columns] was set
	Input []string      // the input value as cells, if [Want.Input] was set

	unread *driver.LineError // see [driver.Reply.Unread]
	cause  string            // see [driver.Reply.Cause]
}

// Want selects the optional parts of an [Answer]. The text or error, and the rules that fired, are always there.
type Want struct {
	Result  bool // the result as JSON
	Explain bool // the steps; the runner must be built with [Config.Explain]
	Input   bool // the input value as cells
	// Columns, if not nil, asks for the result as cells. It is called with their names before the first answer.
	Columns func(Columns)
}

// Columns holds the names of the cells in [Answer.Input] and [Answer.Cells].
type Columns struct {
	Input, Result []string
	CSVForm
}

// Try evaluates one JSON value. The answer includes the result as JSON, and the steps if the runner was built for them.
// Ending ctx stops a run that hangs.
func (r *Runner) Try(ctx context.Context, value []byte) (only Answer, _ error) {
	count := 0
	for answer, err := range r.Run(ctx, Facts{Data: bytes.NewReader(value), whole: true}, Want{Result: true, Explain: r.config.Explain}) {
		if err != nil {
			return Answer{}, err
		}
		count++
		if count == 1 {
			only = answer
		}
	}
	if count != 1 && only.Error == "" {
		return Answer{}, errors.New("the facts must be one JSON value")
	}
	return only, nil
}

// Run yields an answer for each value of facts, in order and in constant memory. It stops after yielding an error.
func (r *Runner) Run(ctx context.Context, facts Facts, want Want) iter.Seq2[Answer, error] {
	return func(yield func(Answer, error) bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		in, err := facts.open(r.Params)
		if err != nil {
			yield(Answer{}, facts.place(err))
			return
		}
		request := driver.Request{
			Table: in.table, Typed: facts.Typed, Whole: facts.whole, IgnoreUnknown: facts.IgnoreUnknown,
			Explain: want.Explain, Result: want.Result, Cells: want.Columns != nil, Echo: want.Input,
		}
		for reply, err := range r.first.ask(ctx, request, in.write) {
			if err == nil && reply.Incomplete != nil {
				reply, err = r.askChecked(ctx, request, reply)
			}
			switch {
			case err != nil:
				yield(Answer{}, facts.place(err))
				return
			case reply.Columns != nil:
				want.Columns(Columns{reply.Input, reply.Columns, in.form})
			case !yield(Answer{reply.Answer, r.firedRules(reply), reply.Cells, reply.Input, reply.Unread, reply.Cause}, nil):
				return
			}
		}
	}
}

// askChecked evaluates an input value that the first process declined for lacking a fact. It builds r.checked on first use.
func (r *Runner) askChecked(ctx context.Context, request driver.Request, declined driver.Reply) (answer driver.Reply, _ error) {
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
	request.Table, request.Whole = false, true
	answer, err := r.checked.askOnce(ctx, request, declined.Incomplete)
	answer.Line, answer.Input = declined.Line, declined.Input
	return answer, err
}
