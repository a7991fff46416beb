package driver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/rulegen/rulegen/runtime/trace"
)

// An Answer is the outcome for one input value. Its JSON is what -json prints.
type Answer struct {
	Line    int             `json:"line,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Exact   json.RawMessage `json:"exact,omitempty"` // only if Result is rounded: the result with fractions such as "1/3"
	Text    string          `json:"text,omitempty"`
	Error   string          `json:"error,omitempty"`
	Explain []*trace.Step   `json:"explain,omitempty"`
}

// isPlain reports whether a has a line, a result and its text, and nothing else, as most answers of a batch do.
func (a *Answer) isPlain() bool {
	return a.Line != 0 && a.Result != nil && a.Text != "" && a.Exact == nil && a.Error == "" && a.Explain == nil
}

// appendPlain appends the line of JSON for an answer that [Answer.isPlain]. It writes what
// [Printer.PrintJSON] does, in a fraction of the time.
func (a *Answer) appendPlain(out []byte) []byte {
	out = strconv.AppendInt(append(out, `{"line":`...), int64(a.Line), 10)
	out = append(append(append(out, `,"result":`...), a.Result...), `,"text":`...)
	start := len(out)
	out = append(out, '"')
	for _, b := range []byte(a.Text) {
		if b < ' ' || b >= utf8.RuneSelf {
			return append(append(out[:start], marshal(a.Text)...), "}\n"...)
		} else if b == '"' || b == '\\' {
			out = append(out, '\\')
		}
		out = append(out, b)
	}
	return append(out, "\"}\n"...)
}

// A Printer writes answers as text for people or, if JSON is set, as one JSON object to a line.
type Printer struct {
	JSON   bool
	Input  string // the name of the input file, or "" for standard input
	Out    *bufio.Writer
	Errs   io.Writer
	Failed bool // some error has been written to Errs
}

// Print writes an answer to Out, and its error to Errs. With JSON, a failed answer is written to Out too,
// so that the output has exactly one line for each input value.
func (p *Printer) Print(a Answer) {
	switch {
	case p.JSON && a.isPlain():
		_, _ = p.Out.Write(a.appendPlain(p.Out.AvailableBuffer())) // Out keeps the error
	case p.JSON:
		p.PrintJSON(a)
	case a.Error == "":
		_, _ = p.Out.Write(append(append(p.Out.AvailableBuffer(), a.Text...), '\n'))
	}
	p.Report(a)
	if !p.JSON {
		p.Out.WriteString(trace.Outline(a.Explain, "  "))
	}
}

// Report writes the error of an answer to Errs, if it has one, and sets Failed.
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

// OutputError returns the error of an earlier write to Out, such as a closed pipe, or nil.
func (p *Printer) OutputError() error {
	_, err := p.Out.Write(nil)
	return err
}

// PrintJSON writes value to Out as one line of JSON.
func (p *Printer) PrintJSON(value any) {
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	if err != nil && p.OutputError() == nil {
		p.Failed = true
		fmt.Fprintln(p.Errs, err)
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
