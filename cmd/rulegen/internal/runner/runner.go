package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
	"github.com/rulegen/rulegen/runtime/trace"
)

// maxChecked is the most rules that are built with checks for missing facts from the start. The
// checks cost an index, and about a second for each thousand rules, so larger programs get them
// in a second build, for the inputs that need it.
var maxChecked = 300

// A Runner runs one rule or rule set. It takes one batch at a time; other goroutines wait their turn.
type Runner struct {
	Name   string
	Params []*ir.Var
	Rules  []*Rule // of the rule sets that it may come to

	rules   map[trace.Firing]*Rule
	subject *Subject
	config  Config

	mu             sync.Mutex
	first, checked *process // the second is for the inputs that the first hands back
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
	r.first, err = subject.buildRule(ctx, config.Explain || len(r.Rules)+len(imported) <= maxChecked, config)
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

// An Answer is what came of one input value. An input that cannot be read, or an evaluation that fails, has an Error.
type Answer struct {
	driver.Answer
	Fired []*Rule       // in called rule sets too, each time that they did
	Cells []driver.Part // the result, if [Want.Columns] was set
	Input []string      // if [Want.Input] was

	unread *driver.LineError // see [driver.Reply.Unread]
	cause  string            // see [driver.Reply.Cause]
}

// Want says what answers have besides their text or error, and the rules that fired.
type Want struct {
	Result  bool // as JSON
	Explain bool // which needs [Config.Explain]
	Input   bool
	// Columns, if set, is told the names of the cells before the first answer.
	Columns func(Columns)
}

// Columns names the cells of answers.
type Columns struct {
	Input, Result []string
	CSVForm
}

// Try answers one JSON value, with all that the runner can tell of it. Ending ctx stops a run that hangs.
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

// Run yields an answer for each value of facts, in order and in constant memory. An error ends it.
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

// askChecked answers an input that was handed back.
func (r *Runner) askChecked(ctx context.Context, request driver.Request, back driver.Reply) (answer driver.Reply, _ error) {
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
	answer, err := r.checked.askOnce(ctx, request, back.Incomplete)
	answer.Line, answer.Input = back.Line, back.Input
	return answer, err
}
