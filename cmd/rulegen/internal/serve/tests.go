package serve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/record"
)

type testResult struct {
	Name   string `json:"name"`
	At     place  `json:"at"`
	Passed bool   `json:"passed"`
	Output string `json:"output"`

	function string
}

// test runs the tests of the folder's rules files.
func (s *Server) test(ctx context.Context, w *workspace, _ struct{}) ([]testResult, error) {
	return s.runTests(ctx, w, w.overlay, func(*ir.Test) bool { return true })
}

type kept struct {
	Path string `json:"path"`
	Text string `json:"text"` // the test, to be appended to the file
}

// keep returns the source of a test block that calls the rule args.Name with args.Facts, and
// expects the result or failure that it gives now. A test block cannot express everything that JSON
// can, so keep runs the test, and returns an error unless it passes.
func (s *Server) keep(ctx context.Context, w *workspace, args caseArgs) (kept, error) {
	p, answer, err := s.runCase(ctx, w, args)
	if err != nil {
		return kept{}, err
	}
	home, params := p.program.Package, p.entry.Sig().Params
	arguments, err := argumentLiterals(home, params, args.Facts)
	if err != nil {
		return kept{}, err
	}
	expect := fmt.Sprintf("%s(%s)", args.Name, strings.Join(arguments, ", "))
	if answer.Error != "" {
		expect = "fails " + expect
	} else {
		expect += " == " + literal(home, p.result, record.JSON(answer.Result))
	}

	name := w.lineOf(p.entry.Head().Pos).Path
	content, err := w.overlay.ReadFile(w.absolute(name))
	if err != nil {
		return kept{}, err
	}
	text, title := diag.NewSource(name, content).Text, ""
	for n := 1; title == "" || strings.Contains(text, `"`+title+`"`); n++ {
		title = fmt.Sprintf("%s, case %d", args.Name, n)
	}
	test := fmt.Sprintf("\ntest %q {\n    expect %s\n}\n", title, expect)
	if !strings.HasSuffix(text, "\n") {
		test = "\n" + test
	}
	overlay := maps.Clone(w.overlay)
	overlay[w.absolute(name)] = []byte(text + test)
	results, err := s.runTests(ctx, w, overlay, func(t *ir.Test) bool { return t.Name == title })
	if problems, ok := errors.AsType[diag.List](err); ok {
		return kept{}, fmt.Errorf("this case cannot be written as a test: %s", problems.Sorted()[0].Message)
	} else if err != nil {
		return kept{}, err
	}
	if len(results) == 0 || !results[0].Passed {
		return kept{}, errors.New("as a test, this case gives another result, so it was not kept. A test takes a fact that is left out for 0 or empty, " +
			"and cannot state a result whose digits never end, such as 1/3")
	}
	return kept{name, test}, nil
}

// runTests generates the request's folder with the drafts, without writing any file, and runs the
// tests that wanted accepts.
func (s *Server) runTests(ctx context.Context, w *workspace, drafts load.Overlay, wanted func(*ir.Test) bool) (results []testResult, _ error) {
	var functions []string
	plan, problems := pipeline.Generate(ctx, []string{w.folder}, pipeline.Options{Overlay: drafts, TraceIR: func(stage string, program *ir.Program) {
		if stage != "check" || program.Package.Path() != w.ImportPath(w.folder) {
			return
		}
		// Otherwise the generated tests would check that the tables on disk are unchanged, and fail
		// for a draft.
		program.Inputs = nil
		results, functions = nil, nil
		for _, file := range program.Files {
			for _, decl := range file.Decls {
				if test, ok := decl.(*ir.Test); ok && wanted(test) {
					results = append(results, testResult{Name: test.Name, At: w.lineOf(test.Pos), function: test.FuncName})
					functions = append(functions, regexp.QuoteMeta(test.FuncName))
				}
			}
		}
	}})
	if problems.HasErrors() {
		return nil, problems
	} else if results == nil {
		return nil, nil
	}
	output, err := s.goTest(ctx, w.folder, plan.Overlay(), "^("+strings.Join(functions, "|")+")$")
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		_, own, ran := strings.Cut(output, "\x16=== RUN   "+result.function+"\n")
		own, verdict, ended := strings.Cut(own, "\x16--- ")
		results[i].Passed = ended && strings.HasPrefix(verdict, "PASS")
		if !ran || !ended {
			own = "This test did not finish.\n" + cmp.Or(own, output)
		}
		if !results[i].Passed {
			results[i].Output = strings.TrimSpace(testNoise.ReplaceAllString(own, ""))
		}
	}
	return results, nil
}

// testNoise matches what is removed from a test's output before it is shown: the framing characters
// and indentation that package testing adds, and its references to lines of generated files.
var testNoise = regexp.MustCompile(`(?m)^.*_rules_test\.go:\d+: *\n|^ {8}|^\x16.*\n|[\x0e\x0f\x1b]`)

// goTest runs the Go tests of a folder whose names match pattern, and returns their output. It
// builds the test binary and starts it directly, because killing "go test" at a timeout would leave
// the binary running.
func (s *Server) goTest(ctx context.Context, dir string, overlay load.Overlay, pattern string) (string, error) {
	temp, err := os.MkdirTemp("", "rulegen-test")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	binary := filepath.Join(temp, "test.exe")
	var output []byte
	err = overlay.WithFlags(func(flags []string) (err error) {
		build := exec.CommandContext(ctx, "go", append([]string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary}, flags...)...)
		build.Dir, build.Env = dir, append(build.Environ(), "GOTMPDIR="+temp)
		output, err = build.CombinedOutput()
		return err
	})
	if err != nil {
		return "", fmt.Errorf("the tests do not build: %w\n%s", err, bytes.TrimSpace(output))
	}
	err = withTimeout(ctx, batchFactor*s.timeout, func(ctx context.Context) error {
		run := exec.CommandContext(ctx, binary, "-test.v=test2json", "-test.run="+pattern)
		run.Dir, run.WaitDelay = dir, time.Second
		output, _ = run.CombinedOutput() // The output says which tests failed, so the exit status is not needed.
		return ctx.Err()
	})
	return string(output), err
}
