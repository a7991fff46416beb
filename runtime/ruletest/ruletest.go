// Package ruletest is what the Go tests generated from test blocks call.
package ruletest

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/runtime/show"
)

// T is the part of a *testing.T that a Test reports to.
type T interface {
	Helper()
	Error(args ...any)
}

// A Test is one test block as it runs.
type Test struct {
	t     T
	names show.Names
	file  string // of the present statement
	line  int
	text  string
	seen  []string
}

// Run runs the statements of a test block. An error from them ends and fails the test.
func Run(t T, statements func(*Test) error) {
	t.Helper()
	test := &Test{t: t, names: show.Names{}}
	if err := statements(test); err != nil {
		test.fail("error: " + err.Error())
	}
}

// Name makes failures show value as the Go constant of that name, unless it already has one.
func (t *Test) Name(name string, value any) {
	if _, taken := t.names[value]; !taken {
		t.names[value] = name
	}
}

// At notes the statement that runs next.
func (t *Test) At(file string, line int, text string) {
	t.file, t.line, t.text, t.seen = file, line, text, nil
}

// See notes a value that the present statement tests, and returns it.
func See[V any](t *Test, name string, value V) V {
	t.seen = append(t.seen, name+" "+t.names.Full(value))
	return value
}

// Expect fails the test unless its condition holds. The test goes on.
func (t *Test) Expect(holds bool) {
	t.t.Helper()
	if !holds {
		t.fail()
	}
}

// ExpectError fails the test unless there was an error. The test goes on.
func (t *Test) ExpectError(err error) {
	t.t.Helper()
	if err == nil {
		t.fail("there was no error")
	}
}

func (t *Test) fail(reasons ...string) {
	t.t.Helper()
	lines := append([]string{fmt.Sprintf("\n%s:%d: %s", t.file, t.line, t.text)}, t.seen...)
	t.t.Error(strings.Join(append(lines, reasons...), "\n    "))
}
