package driver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// An Answer is what came of one input value. Its JSON is what -json prints.
type Answer struct {
	Line    int             `json:"line,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Text    string          `json:"text,omitempty"`
	Error   string          `json:"error,omitempty"`
	Explain []*Step         `json:"explain,omitempty"`
}

// A Step is a rule that was tried, a let that was computed, or a call of a rule or rule set.
type Step struct {
	Rule    string    `json:"rule,omitempty"` // its label, if it has one
	Let     string    `json:"let,omitempty"`
	Call    string    `json:"call,omitempty"`
	File    string    `json:"file"`
	Line    int       `json:"line"`
	Outcome string    `json:"outcome"`          // "fired" or "no" for a rule, "value" for the others, or "error"
	Clause  string    `json:"clause,omitempty"` // that did not hold, or failed
	Values  []Operand `json:"values,omitempty"` // that the clause tested, or the call's simple arguments
	Text    string    `json:"text,omitempty"`   // the value of a let or call
	Steps   []*Step   `json:"steps,omitempty"`  // that it led to
}

// An Operand is an expression and its value.
type Operand struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Printer writes answers for people or, with JSON, for programs.
type Printer struct {
	JSON   bool
	Input  string // the name of the input file, or "" for standard input
	Out    *bufio.Writer
	Errs   io.Writer
	Failed bool // an error has been reported
}

// Print writes an answer. Programs get an error in the place of the result too, so that their
// lines stay in step with the input.
func (p *Printer) Print(a Answer) {
	switch {
	case p.JSON:
		p.PrintJSON(a)
	case a.Error == "":
		fmt.Fprintln(p.Out, a.Text)
	}
	p.Report(a)
	if !p.JSON {
		p.printSteps(a.Explain, "  ")
	}
}

// Report writes the error of an answer, if it has one.
func (p *Printer) Report(a Answer) {
	if a.Error == "" {
		return
	}
	p.Failed = true
	p.Out.Flush()
	if a.Line == 0 {
		fmt.Fprintln(p.Errs, a.Error)
	} else {
		fmt.Fprintln(p.Errs, (&LineError{Line: a.Line, Message: a.Error}).In(p.Input))
	}
}

// OutputError returns what has kept Out from being written, such as a closed pipe.
func (p *Printer) OutputError() error {
	_, err := p.Out.Write(nil)
	return err
}

// PrintJSON writes a value on one line.
func (p *Printer) PrintJSON(value any) {
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	if err != nil && p.OutputError() == nil {
		p.Failed = true
		fmt.Fprintln(p.Errs, err)
	}
}

func (p *Printer) printSteps(steps []*Step, indent string) {
	for _, step := range steps {
		fmt.Fprintf(p.Out, "%s%v\n", indent, step)
		p.printSteps(step.Steps, indent+"  ")
	}
}

// String describes the step alone.
func (s *Step) String() string {
	var values []string
	for _, v := range s.Values {
		if len(s.Values) == 1 && s.Call == "" && strings.HasPrefix(strings.TrimPrefix(s.Clause, "not "), v.Name) {
			values = append(values, v.Text)
		} else {
			values = append(values, v.Name+" = "+v.Text)
		}
	}
	word, text := s.Outcome, ""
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
	if s.Outcome == "value" {
		text += " = " + s.Text
	} else {
		word = s.Outcome
	}
	return fmt.Sprintf("%-5s  %s:%d%s", word, s.File, s.Line, text)
}
