// Package batch runs a rule on a file of facts, and prints the answers. It has the flags, the kinds of
// input and the forms of output that `rulegen run` and the run command of a built program share.
//
// Like package driver, its source is embedded in rulegen and compiled into built programs. So it may use
// only Go 1.24, the standard library, the runtime, package driver, and the CSV reader of package sheet.
package batch

import (
	"io"
	"iter"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/runtime/trace"
)

// An Evaluator sends a request to the driver of a rule, as [driver.Client.Ask] does.
type Evaluator func(request driver.Request, write func(io.Writer) error) iter.Seq2[*driver.Reply, error]

// An Answer is the outcome for one input value. Error is set if the value could not be read, or if the evaluation failed.
type Answer struct {
	driver.Answer
	Fired []*Rule       // each firing in order, including those in called rule sets, but not an implicit `otherwise`
	Cells []driver.Part // the result, if [Want.Columns] was set
	Input []string      // the input value as cells, if [Want.Input] was set

	Unread   *driver.LineError // see [driver.Details.Unread]
	Cause    string            // see [driver.Reply.Cause]
	AllKnown bool              // see [driver.Reply.AllKnown]; false unless [Want.AllKnown] was set

	more bool // the next answer has arrived too, so output need not be flushed yet
}

// Want selects the optional parts of an [Answer]. The error and the rules that fired are always there.
type Want struct {
	Result   bool // the result as JSON
	NoText   bool // leave out the result as text
	Explain  bool // the steps; the rule must be built to report them
	Input    bool // the input value as cells
	AllKnown bool // whether the parameters have every field of the input value
	// Columns, if not nil, asks for the result as cells. It is called with their names before the first answer.
	Columns func(Columns)

	Parallel  bool // see [driver.Request.Parallel]
	Comparing bool // see [driver.Request.Comparing]
}

// Columns holds the names of the cells in [Answer.Input] and [Answer.Cells].
type Columns struct {
	Input, Result []string
	CSVForm
}

// Run has evaluate answer each value of facts, and yields the answers in order and in constant memory.
// It yields the same *Answer each time, and overwrites its lists. It stops after yielding an error.
func (d *Description) Run(evaluate Evaluator, facts Facts, want Want) iter.Seq2[*Answer, error] {
	return func(yield func(*Answer, error) bool) {
		in, err := facts.open(d)
		if err != nil {
			yield(nil, facts.Place(err))
			return
		}
		rules := make(map[trace.Firing]*Rule, len(d.Rules))
		for _, listed := range d.Rules {
			rules[listed.Firing] = listed.Rule
		}
		request := driver.Request{
			Table: in.table, Typed: facts.Typed, Whole: facts.Whole, IgnoreUnknown: facts.IgnoreUnknown, Parallel: want.Parallel,
			Explain: want.Explain, Result: want.Result, NoText: want.NoText, Cells: want.Columns != nil, Echo: want.Input, CheckKnown: want.AllKnown,
			Comparing: want.Comparing, ByName: facts.ByName,
		}
		var answer Answer
		for reply, err := range evaluate(request, in.write) {
			if err != nil {
				yield(nil, facts.Place(err))
				return
			} else if reply.Columns != nil {
				want.Columns(Columns{slices.Clone(reply.Input), reply.Columns, in.form})
				continue
			}
			answer = Answer{reply.Answer, answer.Fired[:0], reply.Cells, reply.Input, reply.Unread, reply.Cause, reply.AllKnown, reply.More}
			for _, firing := range reply.Fired {
				if rule := rules[firing]; rule != nil {
					answer.Fired = append(answer.Fired, rule)
				}
			}
			if !yield(&answer, nil) {
				return
			}
		}
	}
}
