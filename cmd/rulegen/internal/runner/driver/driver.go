// Package driver is the program behind "rulegen run" and "rulegen eval". Its
// source is built together with the user's package, so it keeps to Go 1.24 and
// the standard library, and reaches the user's types by reflection.
package driver

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/show"
)

// A Session holds what the command line and the compiler know about one run.
type Session struct {
	Printer

	params    []string
	constants []named
	variables []named // pointers to them

	needed map[string]bool // see [missing.Facts.Needed]
	facts  *missing.Facts  // what the input value being read lacks

	names show.Names
	in    io.Reader

	request       Request
	instrumented  reflect.Value // see [Session.ServeRule]
	checksMissing bool
	reply         func(Reply)
}

type named struct {
	name  string
	value any
}

// New returns a session for a declaration with the given parameters.
func New(input string, params ...string) *Session {
	return &Session{Printer: Printer{Input: input}, params: params, facts: &missing.Facts{}, names: show.Names{}}
}

// Needs names the struct fields that the declaration could read. The input may leave out any other field.
func (s *Session) Needs(goFields ...string) {
	s.needed = map[string]bool{}
	for _, name := range goFields {
		s.needed[name] = true
	}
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

// Main calls run on the standard streams, and exits with 1 if anything failed.
func (s *Session) Main(run func()) {
	s.open(os.Stdin, os.Stdout, os.Stderr)
	run()
	if s.Out.Flush() != nil || s.Failed {
		os.Exit(1)
	}
	os.Exit(0)
}

func (s *Session) open(in io.Reader, out, errs io.Writer) {
	s.Out, s.Errs = bufio.NewWriter(out), errs
	s.in = flushingReader{in, s.Out}
	s.request.Result, s.reply = s.JSON, func(r Reply) { s.Print(r.Answer) }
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
	Unknown bool // it is one that [Request.IgnoreUnknown] passes over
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
	return &LineError{Line: line, Message: fmt.Sprintf(format, args...)}
}

func unknownAt(line int, format string, args ...any) *LineError {
	return &LineError{line, fmt.Sprintf(format, args...), true}
}

// fail reports a problem and lets the run go on.
func (s *Session) fail(problem *LineError) {
	s.Print(Answer{Line: problem.Line, Error: problem.Message})
}
