package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/record"
)

// kept is a new test block, which the page appends to the draft of a file.
type kept struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// keep returns a test that calls the rule args.Name with args.Facts, and expects the result or
// failure that it gives now.
func (s *Server) keep(ctx context.Context, w *workspace, args caseArgs) (kept, error) {
	p, answer, err := s.runCase(ctx, w, args)
	if err != nil {
		return kept{}, err
	}
	home, params := p.program.Package, p.entry.Sig().Params
	arguments, err := argumentLiterals(home, params, args.Facts, len(params) > 1)
	if err != nil {
		return kept{}, err
	}
	expect := fmt.Sprintf("%s(%s)", args.Name, strings.Join(arguments, ", "))
	if answer.Error != "" {
		expect = "fails " + expect
	} else {
		expect += " == " + literal(home, p.result, record.JSON(answer.Result))
	}
	test, result, err := s.tryTest(ctx, w, p.entry, "case", []string{"expect " + expect})
	if err == nil && !result.Passed {
		err = errors.New("as a test, this case gives another result, so it was not kept. A test takes a fact that is left out for 0 or empty, " +
			"and cannot state a result whose digits never end, such as 1/3")
	}
	return test, err
}

// A chatStep is one move of a chat, with the flow's answer.
type chatStep struct {
	Move driver.Move
	Turn driver.Turn
}

type transcript struct {
	Name  string     // of the flow
	Steps []chatStep // the first is the start
}

// keepChat returns a test that repeats a chat, and expects all that the flow said in it.
func (s *Server) keepChat(ctx context.Context, w *workspace, chat transcript) (kept, error) {
	if len(chat.Steps) == 0 {
		return kept{}, errors.New("this chat has not started")
	}
	subject, flow, err := findFlow(ctx, w, chat.Name)
	if err != nil {
		return kept{}, err
	}
	arguments, err := argumentLiterals(subject.Program.Package, flow.Params, chat.Steps[0].Move.Text, true)
	if err != nil {
		return kept{}, err
	}
	// A chat can start without a parameter that the flow never reads, but a test must give each one.
	for i, param := range flow.Params {
		if zero := zeroLiterals[ir.KindOf(param.Type)]; arguments[i] == "nil" && zero != "" {
			arguments[i] = zero
		}
	}
	statements, err := chatStatements(flow, arguments, chat.Steps)
	if err != nil {
		return kept{}, err
	}
	test, result, err := s.tryTest(ctx, w, flow, "chat", statements)
	if err == nil && !result.Passed {
		err = fmt.Errorf("as a test, this chat goes another way, so it was not kept. A test has a clock of its own, which starts on 1 January 2000, "+
			"and it makes the flow's Go calls again.\n\n%s", result.Output)
	}
	return test, err
}

// zeroLiterals has a literal of the zero value for each kind of type whose box in a form can be left empty.
var zeroLiterals = map[ir.Kind]string{
	ir.KindBool: "false", ir.KindString: `""`, ir.KindSigned: "0", ir.KindUnsigned: "0", ir.KindDecimal: "0", ir.KindFloat: "0",
	ir.KindDuration: "0s", ir.KindTime: `time("0001-01-01T00:00:00Z")`, ir.KindDate: `date("0001-01-01")`,
}

// chatStatements returns the body of a test that repeats the steps of a chat.
//
// A test's clock moves only at `wait`, so the test leaves out the time that the user took to type,
// and waits only where the flow needs time to pass. For an answer typed 7s into a
// `listen within 10s after 1s`, it has `wait 1s` and then `hear`. If no case holds and the listen
// times out, `wait 9s` follows.
func chatStatements(flow *ir.Flow, arguments []string, steps []chatStep) (statements []string, _ error) {
	add := func(format string, args ...any) { statements = append(statements, fmt.Sprintf(format, args...)) }
	var (
		last    driver.Turn
		listen  ir.Listen     // the one in which the flow waits after the last turn
		entered time.Time     // when that listen began, by the chat's clock
		waited  time.Duration // how long the test has waited in it
	)
	waitUntil := func(offset time.Duration) {
		if offset > waited {
			add("wait %s", durationLiteral(offset-waited))
			waited = offset
		}
	}
	for _, step := range steps {
		turn := step.Turn
		if turn.Error != "" {
			return nil, errors.New("this chat has a step that failed, which would fail a test too, so it was not kept")
		}
		// While a timed listen lasts, its deadline is its minimum if it is holding back input, and otherwise its maximum.
		holdsBack := turn.Timed && turn.Deadline.Equal(entered.Add(listen.After))
		sameListen := holdsBack || turn.Timed && turn.Deadline.Equal(entered.Add(listen.Within))
		switch {
		case step.Move.Do == driver.Start:
			add("start %s(%s)", flow.Name, strings.Join(arguments, ", "))
		case step.Move.Do == driver.Hear:
			if !holdsBack {
				waitUntil(listen.After)
			}
			add("hear %q", step.Move.Text)
		case !last.Timed || turn.Deadline.Equal(last.Deadline):
			continue // No deadline had come, so nothing happened.
		default:
			waitUntil(last.Deadline.Sub(entered))
		}
		add("expect said == %q", strings.Join(turn.Said, "\n"))
		if !sameListen {
			listen = flow.ListenOf(turn.State)
			entered, waited = turn.Deadline.Add(-listen.Within), 0
		}
		last = turn
	}
	if last.Done {
		add("expect done")
	} else {
		add("expect state == %q and not done", last.State)
	}
	return statements, nil
}

// durationLiteral writes a positive duration as rules do, in whole units: 1h30m, or 1s500ms.
func durationLiteral(d time.Duration) (text string) {
	for _, name := range []string{"h", "m", "s", "ms", "us", "ns"} {
		unit, _ := time.ParseDuration("1" + name)
		if d >= unit {
			text, d = fmt.Sprintf("%s%d%s", text, d/unit, name), d%unit
		}
	}
	return text
}

// tryTest makes a test block of statements, for the end of the file that declares subject, and runs
// it. A test cannot express everything that the page can try, so the caller must keep only one that
// passes. noun says what is being kept, "case" or "chat", and is part of the test's title.
func (s *Server) tryTest(ctx context.Context, w *workspace, subject ir.Decl, noun string, statements []string) (kept, testResult, error) {
	name := w.lineOf(subject.Head().Pos).Path
	content, err := w.overlay.ReadFile(w.absolute(name))
	if err != nil {
		return kept{}, testResult{}, err
	}
	text, title := diag.NewSource(name, content).Text, ""
	for n := 1; title == "" || strings.Contains(text, `"`+title+`"`); n++ {
		title = fmt.Sprintf("%s, %s %d", subject.Head().Name, noun, n)
	}
	test := fmt.Sprintf("\ntest %q {\n    %s\n}\n", title, strings.Join(statements, "\n    "))
	if !strings.HasSuffix(text, "\n") {
		test = "\n" + test
	}
	overlay := maps.Clone(w.overlay)
	overlay[w.absolute(name)] = []byte(text + test)
	results, err := s.runTests(ctx, w, overlay, func(t *ir.Test) bool { return t.Name == title })
	if problems, ok := errors.AsType[diag.List](err); ok {
		err = fmt.Errorf("this %s cannot be written as a test: %s", noun, problems.Sorted()[0].Message)
	}
	if len(results) == 0 {
		return kept{}, testResult{}, err
	}
	return kept{name, test}, results[0], nil
}
