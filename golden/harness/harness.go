// Package harness lets a test use rulegen as a user does: in a scratch module, through the real
// pipeline, and then through the go command.
package harness

import (
	"flag"
	"go/format"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/irtest"
)

var update = flag.Bool("update", false, "rewrite golden files")

// ModulePath is the import path of every scratch module.
const ModulePath = "example.com/scratch"

// A Module is a Go module in a temporary folder. Its methods end the test when they fail.
// Paths are relative to its root, with forward slashes.
type Module struct {
	Dir string
	Env []string // added to the environment of the go command, as in "GOARCH=386"

	t testing.TB
}

// New returns a module, for the oldest Go that we support, that holds the given files.
func New(t testing.TB, files map[string]string) *Module {
	t.Helper()
	m := &Module{Dir: t.TempDir(), t: t}
	m.Write("go.mod", "module "+ModulePath+"\n\ngo 1.24\n")
	for name, content := range files {
		m.Write(name, content)
	}
	return m
}

func (m *Module) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// Write creates or replaces a file, and the folders above it.
func (m *Module) Write(name, content string) {
	m.t.Helper()
	path := filepath.Join(m.Dir, name)
	m.must(os.MkdirAll(filepath.Dir(path), 0o777))
	m.must(os.WriteFile(path, []byte(content), 0o666))
}

// Copy copies a folder of the test's, such as "testdata/shop", into the module.
func (m *Module) Copy(dir, from string) {
	m.t.Helper()
	m.must(os.CopyFS(filepath.Join(m.Dir, dir), os.DirFS(from)))
}

// stamp matches the name of the runtime's guard constant. Group 1 omits the hash at its end, which
// changes with every edit to the runtime.
var stamp = regexp.MustCompile(`\b(RunRulegenAgainV\d+)x[0-9A-F]+`)

// Read returns the content of a file, without the hash in the guard constant's name. With the hash,
// every edit to the runtime would change every golden file.
func (m *Module) Read(name string) string {
	m.t.Helper()
	content, err := os.ReadFile(filepath.Join(m.Dir, name))
	m.must(err)
	return stamp.ReplaceAllString(string(content), "$1")
}

// Generate runs rulegen on a pattern, such as "." or "./...", with the named passes and techniques
// switched off. It returns the warnings.
func (m *Module) Generate(pattern string, off ...string) diag.List {
	m.t.Helper()
	return m.GenerateWith(pattern, ir.Switches{Off: Names(off...)})
}

// Names returns the names of passes or techniques as a set, for a field of [ir.Switches].
func Names(names ...string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

// GenerateWith is like [Module.Generate], but can also force techniques on.
func (m *Module) GenerateWith(pattern string, switches ir.Switches) diag.List {
	m.t.Helper()
	problems := m.TryGenerate(pattern, pipeline.Options{Switches: switches})
	if problems.HasErrors() {
		m.t.Fatalf("rulegen %s:\n%s", pattern, problems)
	}
	return problems
}

// TryGenerate is like Generate, but takes all options and returns errors instead of failing the
// test. Like Generate, it runs the verifiers of the ir and the hir after every pass.
func (m *Module) TryGenerate(pattern string, options pipeline.Options) diag.List {
	m.t.Helper()
	folders, err := pipeline.Find(m.t.Context(), m.Dir, []string{pattern})
	m.must(err)
	plan, problems := pipeline.Generate(m.t.Context(), folders, m.verifying(options))
	if plan != nil {
		m.must(plan.Apply())
	}
	return problems
}

func (m *Module) verifying(options pipeline.Options) pipeline.Options {
	traceIR, traceHIR := options.TraceIR, options.TraceHIR
	options.TraceIR = func(stage string, program *ir.Program) {
		if err := irtest.Verify(program); err != nil {
			m.t.Errorf("after %s: %v", stage, err)
		}
		if traceIR != nil {
			traceIR(stage, program)
		}
	}
	options.TraceHIR = func(stage string, program *hir.Program) {
		for _, code := range program.Code() {
			if err := code.Check(); err != nil {
				m.t.Errorf("after %s: %v\n%s", stage, err, code)
			}
		}
		for _, file := range program.Files {
			for _, set := range file.Sets {
				if err := set.Check(); err != nil {
					m.t.Errorf("regex set %s after %s: %v", set.Source.Name, stage, err)
				}
			}
			for _, matcher := range file.Matchers {
				if err := matcher.Check(); err != nil {
					m.t.Errorf("%.200q after %s: %v", matcher.Regex.Pattern.Source, stage, err)
				}
			}
		}
		if traceHIR != nil {
			traceHIR(stage, program)
		}
	}
	return options
}

// Messages returns diagnostics as they are printed for a user at the root of the module.
func (m *Module) Messages(problems diag.List) string {
	return strings.ReplaceAll(problems.String(), pipeline.Display(m.Dir)+string(filepath.Separator), "")
}

// Go runs the go command at the root of the module, as in m.Go("test", "./..."), and returns its output.
func (m *Module) Go(args ...string) string {
	m.t.Helper()
	output, err := m.TryGo(args...)
	if err != nil {
		m.t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return output
}

// TryGo is like Go, for a command that may fail.
func (m *Module) TryGo(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = m.Dir
	cmd.Env = append(append(cmd.Environ(), "GOWORK=off"), m.Env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// DetectsRaces reports whether the test runs under "go test -race". The programs that it builds should then
// detect races too. They do not by default, since the standard library must be compiled anew for that.
func DetectsRaces() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Vet checks that the module is clean under go vet, and its generated code under gofmt.
func (m *Module) Vet() {
	m.t.Helper()
	m.Go("vet", "./...")
	m.must(filepath.WalkDir(m.Dir, func(path string, _ os.DirEntry, err error) error {
		if err != nil || !load.IsOutputName(path) {
			return err
		}
		content, err := os.ReadFile(path)
		m.must(err)
		formatted, err := format.Source(content)
		if err == nil && string(formatted) != string(content) {
			m.t.Errorf("gofmt changes %s (-generated +gofmt):\n%s", path, cmp.Diff(string(content), string(formatted)))
		}
		return err
	}))
}

// Golden compares text with a file of the test's, or with -update rewrites the file.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if *update {
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err != nil {
			t.Fatal(err)
		}
		err = os.WriteFile(path, []byte(got), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v: run the test with -update to create it", err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-want +got); if that is meant, run the test with -update:\n%s", path, diff)
	}
}

// GoldenFolder is like Golden for several texts, given by file name. It also fails if dir holds any
// other file.
func GoldenFolder(t testing.TB, dir string, got map[string]string) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(got)) {
		Golden(t, filepath.Join(dir, name), got[name])
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, tested := got[entry.Name()]; !tested && (!*update || os.Remove(path) != nil) {
			t.Errorf("%s belongs to no test: run with -update to delete it", path)
		}
	}
}
