package serve

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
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
	if err := runner.BuildTests(ctx, dir, overlay, binary); err != nil {
		return "", err
	}
	var output []byte
	err = withTimeout(ctx, batchFactor*s.timeout, func(ctx context.Context) error {
		run := exec.CommandContext(ctx, binary, "-test.v=test2json", "-test.run="+pattern)
		run.Dir, run.WaitDelay = dir, time.Second
		output, _ = run.CombinedOutput() // The output says which tests failed, so the exit status is not needed.
		return ctx.Err()
	})
	return string(output), err
}
