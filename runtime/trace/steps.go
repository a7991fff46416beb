package trace

import (
	"fmt"
	"slices"
	"strings"
)

// A Step is a rule that was tried, a let that was computed, or a call of a rule or rule set.
type Step struct {
	Rule    string    `json:"rule,omitempty"` // the label of a rule, if it has one
	Let     string    `json:"let,omitempty"`  // the name of a let
	Call    string    `json:"call,omitempty"` // the name of the called rule or rule set
	File    string    `json:"file"`
	Sheet   string    `json:"sheet,omitempty"` // set only if the rules come from several sheets of File
	Line    int       `json:"line"`
	Outcome Outcome   `json:"outcome"`
	Clause  string    `json:"clause,omitempty"` // the source of the clause that was false, or that failed
	Values  []Operand `json:"values,omitempty"` // the values that Clause tested, or the scalar arguments of a call
	Text    string    `json:"text,omitempty"`   // the value of a let or call
	Steps   []*Step   `json:"steps,omitempty"`  // the steps that ran as part of this one
}

// An Outcome says how a [Step] ended.
type Outcome string

// The outcomes of a step.
const (
	Fired    Outcome = "fired" // the rule's condition held
	NotFired Outcome = "no"    // the rule's condition was false
	Computed Outcome = "value" // the let or call gave a value
	Failed   Outcome = "error" // the evaluation failed inside the step
)

// An Operand is the source of an expression, and its value as text.
type Operand struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Steps returns the top-level steps of the evaluation. If the evaluation failed, the steps that were
// still running get the outcome [Failed].
func (r *Recorder) Steps(failed bool) []*Step {
	root := &Step{}
	running := stack{root}
	file := -1 // an index in r.files
	for _, e := range r.events {
		if e.nextFile {
			file++
		}
		switch current := running.top(); e.kind {
		case ruleTried:
			running.endRule()
			running.begin(&Step{Rule: e.text, Outcome: NotFired}, r.files[file], e.line)
		case letBegun:
			running.begin(&Step{Let: e.text, Outcome: Computed}, r.files[file], e.line)
		case callBegun:
			running.begin(&Step{Call: e.text, Outcome: Computed}, r.files[file], e.line)
		case sheetNamed:
			current.Sheet = e.text
		case clauseBegun:
			current.Clause, current.Values = e.text, nil
		case valueSeen:
			if seen := (Operand{e.text, r.format(e.value)}); !slices.Contains(current.Values, seen) {
				current.Values = append(current.Values, seen)
			}
		case ruleHeld:
			current.Outcome, current.Clause, current.Values = Fired, "", nil
		case ruleEnded:
			running.endRule()
		case valueComputed:
			running.endRule()
			running.end().Text = r.format(e.value)
		}
	}
	for failed && len(running) > 1 {
		running.end().Outcome = Failed
	}
	return root.Steps
}

// A stack holds the steps that are running, innermost last, above a root that stands for the whole evaluation.
type stack []*Step

func (s stack) top() *Step { return s[len(s)-1] }

// begin sets the file and line of step, adds it to the children of the innermost running step, and
// pushes it on s.
func (s *stack) begin(step *Step, file string, line int32) {
	step.File, step.Line = file, int(line)
	s.top().Steps = append(s.top().Steps, step)
	*s = append(*s, step)
}

// end pops the innermost running step and returns it.
func (s *stack) end() *Step {
	step := s.top()
	*s = (*s)[:len(*s)-1]
	step.shortenCondition()
	return step
}

// endRule pops the innermost running step if that step is a rule.
func (s *stack) endRule() {
	if top := s.top(); len(*s) > 1 && top.Let == "" && top.Call == "" {
		s.end()
	}
}

// shortenCondition simplifies s if it is the call of a `rule` that returns a bool, whose body was
// recorded as a single child step of the same name. If the body held, the child is replaced by its
// own children. Otherwise it stays, without its label, to say why the result was not true.
func (s *Step) shortenCondition() {
	if s.Call == "" || len(s.Steps) != 1 || s.Steps[0].Rule != s.Call || s.Steps[0].Line != s.Line {
		return
	}
	body := s.Steps[0]
	body.Rule = ""
	if body.Outcome == Fired {
		s.Steps = body.Steps
	}
}

// String describes the step on one line, without the steps inside it.
func (s *Step) String() string {
	var values []string
	for _, v := range s.Values {
		if len(s.Values) == 1 && s.Call == "" && strings.HasPrefix(strings.TrimPrefix(s.Clause, "not "), v.Name) {
			values = append(values, v.Text)
		} else {
			values = append(values, v.Name+" = "+v.Text)
		}
	}
	word, text := string(s.Outcome), ""
	switch {
	case s.Let != "":
		word, text = "let", "  "+s.Let
	case s.Call != "":
		word, text = "call", "  "+s.Call
	case s.Rule != "":
		text = fmt.Sprintf("  %q", s.Rule)
	}
	if s.Clause != "" {
		text += "  " + s.Clause
	}
	if s.Call != "" && values != nil {
		text += "(" + strings.Join(values, ", ") + ")"
	} else if values != nil {
		text += ": " + strings.Join(values, ", ")
	}
	if s.Outcome == Computed {
		text += " = " + s.Text
	} else {
		word = string(s.Outcome)
	}
	return fmt.Sprintf("%-5s  %s%s", word, Place(s.File, s.Sheet, s.Line), text)
}

// Place says where a rule is written, as in "rates.xlsx:2 of sheet Abroad". sheet may be "".
func Place(file, sheet string, line int) string {
	if sheet == "" {
		return fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Sprintf("%s:%d of sheet %s", file, line, sheet)
}
