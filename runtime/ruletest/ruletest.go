// Package ruletest supports the Go tests that are generated from the test blocks of .rules files.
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

// A Test is the state of one running test block.
type Test struct {
	t     T
	names show.Names
	file  string // file, line and text describe the statement that is running
	line  int
	text  string
	seen  []string
}

// Run runs the statements of a test block. If they return an error, the test fails with it.
func Run(t T, statements func(*Test) error) {
	t.Helper()
	test := &Test{t: t, names: show.Names{}}
	if err := statements(test); err != nil {
		test.fail("error: " + err.Error())
	}
}

// Name makes failure messages show value by the name of a Go constant. If several constants have
// the value, the first name given is used.
func (t *Test) Name(name string, value any) {
	if _, taken := t.names[value]; !taken {
		t.names[value] = name
	}
}

// At records the position and source text of the statement that runs next, for a failure message.
func (t *Test) At(file string, line int, text string) {
	t.file, t.line, t.text, t.seen = file, line, text, nil
}

// See records a value that the current statement tests, so that a failure message can show it. It
// returns value.
func See[V any](t *Test, name string, value V) V {
	t.seen = append(t.seen, name+" "+t.names.Full(value))
	return value
}

// Expect marks the test as failed unless holds is true. The following statements still run.
func (t *Test) Expect(holds bool) {
	t.t.Helper()
	if !holds {
		t.fail()
	}
}

// ExpectError marks the test as failed if err is nil. The following statements still run.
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
