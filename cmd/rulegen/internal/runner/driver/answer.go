package driver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/rulegen/rulegen/runtime/trace"
)

// An Answer is what came of one input value. Its JSON is what -json prints.
type Answer struct {
	Line    int             `json:"line,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Matches json.RawMessage `json:"matches,omitempty"` // in place of Result, for a regex or regex set
	Text    string          `json:"text,omitempty"`
	Error   string          `json:"error,omitempty"`
	Explain []*trace.Step   `json:"explain,omitempty"`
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

func (p *Printer) printSteps(steps []*trace.Step, indent string) {
	for _, step := range steps {
		fmt.Fprintf(p.Out, "%s%v\n", indent, step)
		p.printSteps(step.Steps, indent+"  ")
	}
}

// marshal returns the JSON of a value that is known to have one. Unlike json.Marshal, it leaves <, > and & as they are.
func marshal(value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes())
}
