package pipeline

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/coverage"
	"github.com/rulegen/rulegen/frontend/deadrule"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/lower"
	"github.com/rulegen/rulegen/lower/probe"
	"github.com/rulegen/rulegen/opt"
)

// MaxOutputSize limits the bytes of a generated file. The Go compiler needs many times a file's
// size in memory.
const MaxOutputSize = 256 << 20

// Options adjust a run. The zero value is what users get.
type Options struct {
	// Runtime is the import path of the support package. If it is empty, a package's go:generate
	// line may give it; failing that, the support package is copied into the module.
	Runtime string
	// Portable leaves assembly out of the module's copy of the support package. A go:generate line
	// can also ask for that.
	Portable bool
	// Switches turn passes and techniques off, or force them on. They are for tests.
	ir.Switches
	// Overlay holds unsaved changes to files, which the run reads in place of the disk.
	Overlay load.Overlay
	// Instrument makes [Emit] add variants of rules that report what they do: one set for each element.
	Instrument []*probe.Options
	// Progress, if set, is called with a description of each activity as it starts, such as
	// "checking example.com/shop".
	Progress func(activity string)
	// TraceIR, if set, is called after "check" and after each pass over the ir.
	TraceIR func(stage string, program *ir.Program)
	// TraceHIR, if set, is called after "lower" and after each pass over the hir.
	TraceHIR func(stage string, program *hir.Program)
}

func (o Options) report(activity string, pkg *load.Package) {
	if o.Progress != nil {
		o.Progress(activity + " " + pkg.Path)
	}
}

// Check type-checks the .rules files of a package from [Load], and looks for gaps and dead rules.
// It returns the program, or nil if there are errors, and all errors and warnings.
func Check(pkg *load.Package, options Options) (program *ir.Program, problems diag.List) {
	options.report("checking", pkg)
	ir.InStage("checking "+pkg.Path, func() { program, problems = checkPackage(pkg, options) })
	return program, problems
}

func checkPackage(pkg *load.Package, options Options) (*ir.Program, diag.List) {
	program, problems := check.Package(pkg)
	var sources []*diag.Source
	for _, file := range pkg.Files {
		checkFileName(file.Source, sources, &problems)
		sources = append(sources, file.Source)
	}
	if problems.HasErrors() {
		return nil, append(problems, pkg.BrokenImports...)
	}
	timelines := cond.Timelines{}
	problems = slices.Concat(problems, coverage.Check(program, sources, timelines, options.Off), deadrule.Check(program, sources, timelines))
	if problems.HasErrors() {
		return nil, problems
	}
	return program, problems
}

// checkFileName adds an error to problems if the go command would skip or reject the Go file
// generated from source because of its name. That includes a name that differs only in letter case
// from one in earlier.
func checkFileName(source *diag.Source, earlier []*diag.Source, problems *diag.List) {
	output := strings.TrimSuffix(filepath.Base(source.Name), ".rules") + "_rules.go"
	switch {
	case module.CheckFilePath(output) != nil || strings.ContainsAny(output[:1], " !#$%&()+,-=@[]^{}~"):
		problems.Errorf(source.Range(0, 0), "Go does not accept a file named %q", output).
			Hintf("rename this file, using letters, digits and underscores")
	case slices.ContainsFunc(earlier, func(other *diag.Source) bool { return strings.EqualFold(other.Name, source.Name) }):
		problems.Errorf(source.Range(0, 0), "Go does not accept two files whose names differ only in letter case").
			Hintf("rename this file")
	case load.NamesASystem(output):
		problems.Errorf(source.Range(0, 0), "Go would build a file named %q for only one kind of system", output).
			Hintf(`rename this file so that its only dot is that of ".rules"`)
	}
}

// Emit optimizes a checked program and returns its Go files by name.
func Emit(pkg *load.Package, program *ir.Program, runtime Runtime, options Options) (map[string][]byte, diag.List) {
	options.report("optimizing", pkg)
	program.Runtime = runtime.Path
	if options.TraceIR != nil {
		options.TraceIR("check", program)
	}
	var variants []*probe.Variant
	ir.InStage("instrumenting", func() {
		for _, wanted := range options.Instrument {
			variants = append(variants, probe.Variants(wanted)...)
		}
		if declared := probe.Declared(program); len(declared) > 0 { // traces and services name the version
			variants, program.ImportedInputs = append(variants, declared...), importedInputs(pkg)
		}
	})
	opt.OptimizeIR(program, options.Off, options.TraceIR)
	var lowered *hir.Program
	ir.InStage("lowering", func() { lowered = lower.Program(program, options.Switches, variants...) })
	if options.TraceHIR != nil {
		options.TraceHIR("lower", lowered)
	}
	opt.OptimizeHIR(lowered, options.Off, options.TraceHIR)

	options.report("writing Go for", pkg)
	var files map[string][]byte
	var err error
	ir.InStage("code generation", func() {
		files, err = codegen.Files(lowered, codegen.Config{RuntimePath: runtime.Path, Guard: runtime.Guard, Portable: runtime.Portable})
	})
	return files, append(diag.FromError(err), checkSizes(pkg.Dir, files)...)
}

// importedInputs returns the value for [ir.Program.ImportedInputs]. It leaves out the other modules of a
// workspace, since the output must be the same with and without a go.work file.
func importedInputs(pkg *load.Package) (inputs []ir.Input) {
	if pkg.Module == nil {
		return nil
	}
	for _, dir := range load.ImportedFolders([]*load.Package{pkg}, pkg.Config) {
		other, _ := load.Read(dir, pkg.Config) // its problems are reported when it is compiled
		if other == nil || other.Module.Dir != pkg.Module.Dir {
			continue
		}
		for _, file := range other.Files {
			inputs = append(inputs, ir.Input{Path: other.Path + "/" + filepath.Base(file.Source.Name), Content: file.Source.Text})
		}
		other.ReadInputs(pkg.Config.Overlay)
		for name, input := range other.Inputs {
			inputs = append(inputs, ir.Input{Path: other.Path + "/" + name, Content: diag.NewSource(name, input.Content).Text})
		}
	}
	return inputs
}

func checkSizes(dir string, files map[string][]byte) (problems diag.List) {
	for name, content := range files {
		if len(content) > MaxOutputSize {
			problems.Errorf(diag.Range{}, "%s would be larger than the limit of %d MiB", Display(filepath.Join(dir, name)), MaxOutputSize>>20).
				Hintf("split its .rules file, or simplify its largest patterns")
		}
	}
	return problems
}
