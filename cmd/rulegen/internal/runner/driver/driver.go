// Package driver is the half of package runner that runs inside the user's program. It reads input values,
// calls the generated code, and sends the outcomes back by the protocol that serve.go describes.
//
// The driver's source is embedded in rulegen and compiled together with the user's package. So it may use only
// Go 1.24, the standard library and the runtime, and it reaches the user's types by reflection.
package driver

import (
	"bufio"
	"fmt"
	"io"
	"reflect"

	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// A Session serves the requests about one declaration.
type Session struct {
	reader invoke.Reader // decodes the declaration's arguments; see [Session.takes] for the types of its Params
	names  show.Names    // reader.Constants again, by value, for printing

	// The instrumented functions that evaluate a rule. Only checked fails when it reads a missing fact.
	// One of the two may be the zero Function.
	unchecked, checked Function
	givesDecimal       bool     // the rule's result is a decimal
	columns            []column // of the rule's result, as cells
	concurrent         bool     // see [Session.Concurrent]

	out *bufio.Writer // for replies, and the matches of a regex

	request Request   // the request being served
	in      io.Reader // its input
}

// New returns a session for a declaration whose parameters have the given names.
func New(params ...string) *Session {
	s := &Session{names: show.Names{}}
	for _, name := range params {
		s.reader.Params = append(s.reader.Params, invoke.Param{Name: name})
	}
	return s
}

// takes sets the types of the declaration's parameters. typeOf gives the type for a position.
func (s *Session) takes(typeOf func(int) reflect.Type) {
	for i := range s.reader.Params {
		s.reader.Params[i].Type = typeOf(i)
	}
}

// Needs names the struct fields that the declaration could read. The input may leave out any other field.
func (s *Session) Needs(goFields ...string) {
	s.reader.Needed = map[string]bool{}
	for _, name := range goFields {
		s.reader.Needed[name] = true
	}
}

// Concurrent declares that several goroutines may evaluate the rule at once, and in any order,
// because no Go that the user wrote takes part in reading the input, evaluating, or writing the result.
func (s *Session) Concurrent() { s.concurrent = true }

// Constant lets input and output use the name of a Go constant in place of its value.
// If several constants have the same value, output uses the one that was added first.
func (s *Session) Constant(name string, value any) {
	s.reader.Constants = append(s.reader.Constants, record.Name{Text: name, Value: value})
	if _, taken := s.names[value]; !taken {
		s.names[value] = name
	}
}

// Variable lets the input give the name of a package-level variable for a value that JSON cannot express, such as a service.
func (s *Session) Variable(name string, pointer any) {
	s.reader.Variables = append(s.reader.Variables, record.Name{Text: name, Value: pointer})
}

// A LineError is a problem at one line of the input.
type LineError struct {
	Line    int
	Message string
	Unknown bool // the problem is an unknown field or column, which [Request.IgnoreUnknown] would skip
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// In formats e as "file:line: message". If file is "", which stands for standard input, it returns
// e.Error().
func (e *LineError) In(file string) string {
	if file == "" {
		return e.Error()
	}
	return fmt.Sprintf("%s:%d: %s", file, e.Line, e.Message)
}

func errorAt(line int, format string, args ...any) *LineError {
	return &LineError{Line: line, Message: fmt.Sprintf(format, args...)}
}

// unknownAt is [errorAt] for an unknown field or column.
func unknownAt(line int, format string, args ...any) *LineError {
	return &LineError{line, fmt.Sprintf(format, args...), true}
}
