// Package driver is the program behind "rulegen run" and "rulegen eval". Its
// source is built together with the user's package, so it keeps to Go 1.24 and
// the standard library, and reaches the user's types by reflection.
package driver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/rulegen/rulegen/runtime/show"
)

// A Session holds what the command line and the compiler know about one run.
type Session struct {
	JSON     bool // print for programs
	Terminal bool // a person is typing the input

	input     string // the name of the input file, or "" for standard input
	params    []string
	constants []named
	variables []named       // pointers to them
	fraction  reflect.Value // makes an exact fraction from the text of a [big.Rat], for Eval

	gaps          gaps     // of the value being read
	flowVariables []string // not nil if a flow is explained

	names  show.Names
	fields map[reflect.Type][]field
	in     io.Reader
	out    *bufio.Writer
	errs   io.Writer
	failed bool
}

type named struct {
	name  string
	value any
}

// New returns a session for a declaration with the given parameters.
func New(input string, params ...string) *Session {
	return &Session{input: input, params: params, gaps: newGaps(), names: show.Names{}, fields: map[reflect.Type][]field{}}
}

// Constant lets input and output use a Go constant's name. Of those with one value, output uses the first.
func (s *Session) Constant(name string, value any) {
	s.constants = append(s.constants, named{name, value})
	if _, taken := s.names[value]; !taken {
		s.names[value] = name
	}
}

// Variable lets input name a package-level variable for what JSON cannot spell, such as a service.
func (s *Session) Variable(name string, pointer any) {
	s.variables = append(s.variables, named{name, pointer})
}

func (s *Session) isFraction(t reflect.Type) bool {
	return t.Name() == "Fraction" && strings.HasSuffix(t.PkgPath(), "/exact")
}

// Main calls run on the standard streams, and exits with 1 if anything failed.
func (s *Session) Main(run func()) {
	s.open(os.Stdin, os.Stdout, os.Stderr)
	run()
	if s.out.Flush() != nil || s.failed {
		os.Exit(1)
	}
	os.Exit(0)
}

func (s *Session) open(in io.Reader, out, errs io.Writer) {
	s.out, s.errs = bufio.NewWriter(out), errs
	s.in = flushingReader{in, s.out}
}

// flushingReader shows the answers so far before it waits for more input.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	err := r.out.Flush()
	if err != nil {
		return 0, err
	}
	return r.in.Read(p)
}

// A LineError is a problem at a line of the input.
type LineError struct {
	Line    int
	Message string
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// In returns the message, placed in the named file or, for "", in standard input.
func (e *LineError) In(file string) string {
	if file == "" {
		return e.Error()
	}
	return fmt.Sprintf("%s:%d: %s", file, e.Line, e.Message)
}

func errorAt(line int, format string, args ...any) *LineError {
	return &LineError{line, fmt.Sprintf(format, args...)}
}

// answer is one line of output for programs.
type answer struct {
	Line    int             `json:"line,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Text    string          `json:"text,omitempty"`
	Error   string          `json:"error,omitempty"`
	Explain []attempt       `json:"explain,omitempty"`
}

// fail reports a problem and lets the run go on. Programs get it in the place
// of the result too, so that their lines stay in step with the input.
func (s *Session) fail(problem *LineError, attempts ...attempt) {
	if s.JSON {
		s.printJSON(answer{Line: problem.Line, Error: problem.Message, Explain: attempts})
	}
	s.failed = true
	s.out.Flush()
	if problem.Line == 0 {
		fmt.Fprintln(s.errs, problem.Message)
	} else {
		fmt.Fprintln(s.errs, problem.In(s.input))
	}
}

func (s *Session) printJSON(value any) {
	encoder := json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	if err != nil {
		s.failed = true
		fmt.Fprintln(s.errs, err)
	}
}
