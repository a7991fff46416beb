package support

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var arch = flag.String("arch", runtime.GOARCH, "the architecture to assemble for")

func copyFor(t *testing.T, dir, importPath string, portable bool, body string) map[string][]byte {
	t.Helper()
	c := Copy{Path: importPath, Portable: portable}
	c.Add(UsesOf([]byte("package p\n"+strings.ReplaceAll(body, "PATH", importPath)), importPath))
	files, err := c.FilesIn(dir)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestOnlyWhatIsUsedIsCopied(t *testing.T) {
	for _, test := range []struct {
		body       string
		portable   bool
		has, lacks string // among the names and the words of the files
	}{
		{`import "PATH"; var _ = rulegen.Mul; func F() error`, false, "Mul( ErrMissing ErrNotUnique Unwrap()", "Add( unsafe matching Spans("},
		{`import "PATH/matching"; var _ matching.Set`, false, "RegexSet Regex(i", "ErrOverflow LongestAt( mustHave( appendGroups( rulegen:optional"},
		{`import "PATH/matching"; var _ matching.Set; var _ = re.AppendGroups(f(a, b), []int{1, 2},)`, false, "RegexSet", "mustHave("},
		{`import "PATH/matching"; var _ matching.Set; var _ = set.AppendGroupsBytes(nil, b, 0, f(0, 1))`, false, "mustHave(", "LongestAt("},
		{`import "PATH/matching"; var _ matching.Set; var _ = set.LongestAt`, false, "LongestAt(", "LongestAtBytes( LookSet mustHave("},
		{`import "PATH/matching"; var _ matching.Set; var _, _, _ = Lexer.LongestAt(set, s, 0)`, false, "LongestAt(", "appendGroups("},
		{`import "PATH/matching"; var _ matching.Set; type I interface{ AppendGroups(d []int, s string, p, at int) []int }`, false, "appendGroups(", "LongestAt( lookProgram"},
		{`var _, _, _ = set.LongestAt(s, 0)`, false, "", "package"},
		{`import r "PATH"; var x, _ = r.Add(1, 2); var _ = other.Mul`, false, "Add(", "Mul("},
		{`import . "PATH"; var _, _ = Mul(1, 2)`, false, "Mul(", "Add("},
		{`import _ "PATH/flow"`, false, "ErrNotStarted", "Machine["},
		{`import "PATH/exact"; var _ = exact.Int(1).Neg()`, false, "Neg() String()", "Ceil() MustParse( rulegen:partial"},
		{`import "PATH/exact"; var _ exact.Decimal`, false, "MustParse( Float64()", "rulegen:offer"},
		{`import "PATH/matching"; type r struct{ matching.Compiled }`, false, "ReplaceAllFunc( unsafe rulegen.go", "TEXT Teddy RegexSet Unwrap()"},
		{`import "PATH/matching"; var _ = matching.IndexIn`, false, "·scanForward( matching_arm64.s matching_portable.go", "·scanBackward( ·nextTeddy("},
		{`import "PATH/matching"; var _ = matching.IndexIn`, true, "scanForward(", "TEXT purego _amd64"},
		{`import "PATHS"; var _ = rulegen.Mul`, false, "", "package"},
	} {
		var all strings.Builder
		for name, content := range copyFor(t, "", "example.com/rulegen", test.portable, test.body) {
			all.WriteString(name + "\n")
			for line := range strings.Lines(string(content)) {
				if !strings.HasPrefix(strings.TrimSpace(line), "// ") {
					all.WriteString(line)
				}
			}
		}
		for _, word := range strings.Fields(test.has + " " + test.lacks) {
			if got, want := strings.Contains(all.String(), word), slices.Contains(strings.Fields(test.has), word); got != want {
				t.Errorf("%s: %s is in the copy: %t", test.body, word, got)
			}
		}
	}
}

// The type checker judges what was worked out from names, so any choice of parts compiles.
func TestEachDeclarationNeedsAllThatItUses(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, OwnPath+"/...")
	if err != nil {
		t.Fatal(err)
	}
	needs := map[string][]symbol{} // by file and declared name
	for _, f := range source() {
		for _, p := range f.parts {
			for _, name := range p.names {
				needs[f.name+" "+name.name] = append(needs[f.name+" "+name.name], p.needs...)
				for _, member := range p.optional {
					needs[f.name+" "+name.name] = append(needs[f.name+" "+name.name], member.needs...)
				}
			}
		}
	}
	for _, pkg := range pkgs {
		if _, uncut := folderIn(OwnPath+"/"+DropInFolder, pkg.PkgPath); uncut {
			continue
		}
		for _, file := range pkg.Syntax {
			folder, _ := folderIn(OwnPath, pkg.PkgPath)
			name := filepath.ToSlash(filepath.Join(folder, filepath.Base(pkg.Fset.File(file.Pos()).Name())))
			for _, decl := range file.Decls {
				var declared []string
				switch decl := decl.(type) {
				case *ast.FuncDecl:
					declared = []string{decl.Name.Name}
				case *ast.GenDecl:
					declared = DeclaredNames(decl)
				}
				if slices.Contains(declared, "init") {
					t.Errorf("%s has an init function, which nothing would reach", name)
				}
				for node := range ast.Preorder(decl) {
					use, _ := node.(*ast.Ident)
					want := symbolsOf(pkg.TypesInfo.Uses[use])
					if want != nil && len(declared) > 0 && !slices.ContainsFunc(needs[name+" "+declared[0]], func(s symbol) bool { return slices.Contains(want, s) }) {
						t.Errorf("%s: %s does not bring %v", name, declared[0], want)
					}
				}
			}
		}
	}
}

// symbolsOf returns the symbols of which any one causes object's declaration to be copied. It
// returns nil unless object is a package-level name or a non-variadic method of the runtime.
func symbolsOf(object types.Object) []symbol {
	if object == nil || object.Pkg() == nil {
		return nil
	}
	folder, inRuntime := folderIn(OwnPath, object.Pkg().Path())
	function, isFunc := object.(*types.Func)
	switch {
	case !inRuntime:
	case isFunc && function.Signature().Recv() != nil && !function.Signature().Variadic():
		return []symbol{selected(object.Name()), called(object.Name(), function.Signature().Params().Len())}
	case object.Parent() == object.Pkg().Scope():
		return []symbol{{folder, object.Name()}}
	}
	return nil
}

// No compiler reads a directive, so a rename would leave a stale name in one unnoticed.
func TestKeepDirectivesNameDeclarations(t *testing.T) {
	declared := map[symbol]bool{}
	var parts []*part
	for _, f := range source() {
		parts = append(parts, f.parts...)
	}
	for _, p := range parts {
		for _, name := range p.names {
			declared[name] = true
		}
	}
	for _, p := range parts {
		for _, kept := range p.keeps {
			if !declared[kept] {
				t.Errorf("%s: %s keeps %s, which is not declared", p.file.name, p.names[0].name, kept.name)
			}
		}
	}
}

func TestMergedFilesShareAConstraint(t *testing.T) {
	first := map[string]*file{}
	for _, f := range source() {
		name := f.mergedName(false)
		if other := first[name]; other == nil {
			first[name] = f
		} else if fmt.Sprint(other.constraint) != fmt.Sprint(f.constraint) {
			t.Errorf("%s and %s both go to %s, and differ in their build constraints", other.name, f.name, name)
		}
	}
}

func TestEachKernelLinksAloneAndWithAll(t *testing.T) {
	kernels := map[symbol]bool{}
	for _, f := range source() {
		for _, p := range f.parts {
			if filepath.Ext(f.name) == ".s" && p.names[0].scope == f.folder() {
				kernels[p.names[0]] = true
			}
		}
	}
	choices := []map[symbol]bool{kernels}
	for kernel := range kernels {
		choices = append(choices, map[symbol]bool{kernel: true})
	}
	dir, program := t.TempDir(), "package main\n"
	files := map[string][]byte{filepath.Join(dir, "go.mod"): []byte("module m\n\ngo 1.11\n")}
	for i, wanted := range choices {
		made, err := (&Copy{Path: fmt.Sprint("m/", i), wanted: wanted}).FilesIn(filepath.Join(dir, fmt.Sprint(i)))
		if err != nil {
			t.Fatal(err)
		}
		maps.Copy(files, made)
		// The linker looks only at what a program reaches.
		for kernel := range wanted {
			folder := path.Join(fmt.Sprint(i), kernel.scope)
			if bytes.Contains(made[filepath.Join(dir, folder, path.Base(folder)+"_"+*arch+".s")], []byte("TEXT ·"+kernel.name+"(")) {
				files[filepath.Join(dir, folder, "use"+kernel.name+".go")] = fmt.Appendf(nil, "package %s\n\nfunc init() { println(%s) }\n", path.Base(folder), kernel.name)
				program += fmt.Sprintf("import _ %q\n", "m/"+folder)
			}
		}
	}
	files[filepath.Join(dir, "main.go")] = []byte(program + "func main() {}\n")
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.Command("go", "build", ".")
	build.Dir, build.Env = dir, append(build.Environ(), "GOWORK=off", "GOARCH="+*arch)
	output, err := build.CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
