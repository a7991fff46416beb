package rules

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rulegen/rulegen/golden/harness"
)

const examples = "../../examples"

// TestExamplesAreReadable applies [checkReadable] to the examples, and to the golden files of flows.
// TestCases applies it to the golden cases of rules.
func TestExamplesAreReadable(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"checkout", "loan", "logs", "shipping", "support"} {
		checkReadable(t, filepath.Join(examples, name))
	}
	checkReadable(t, "../flows/testdata/golden")
}

var generatedName = regexp.MustCompile(`_rules(_test)?\.go(\.txt)?$`)

// checkReadable checks the generated files under folder for what would hinder their reviewer.
func checkReadable(t *testing.T, folder string) {
	t.Helper()
	checked := 0
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !generatedName.MatchString(path) {
			return err
		}
		checked++
		source, err := os.ReadFile(path)
		for _, fault := range readabilityFaults(string(source)) {
			t.Errorf("%s:%s", path, fault)
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d files in %s: %v", checked, folder, err)
	}
}

var (
	ruleComment    = regexp.MustCompile(`^("[^"]*": )?when `)
	parsedConstant = regexp.MustCompile(`exact\.(Constant|MustParse)\(`)
	fastPath       = regexp.MustCompile(`(?m)^\t+(if .*\.Small\(.*|.*, sure :?= .*)$`)
)

// readabilityFaults returns a message, after its line number, for each fault of a generated file.
func readabilityFaults(source string) (faults []string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return []string{err.Error()}
	}
	fault := func(at token.Pos, format string, args ...any) {
		faults = append(faults, fmt.Sprintf("%d: %s", files.Position(at).Line, fmt.Sprintf(format, args...)))
	}

	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if !node.IsExported() && utf8.RuneCountInString(node.Name) > 40 { // users choose the exported names
				fault(node.Pos(), "the name %s is too long", node.Name)
			}
		case *ast.AssignStmt:
			copied, original := identName(node.Lhs[0]), identName(node.Rhs[0])
			if node.Tok == token.DEFINE && original != "" && strings.TrimRight(copied, "0123456789") == strings.TrimRight(original, "0123456789") {
				fault(node.Pos(), "%s := %s is a numbered copy", copied, original)
			}
		}
		return true
	})
	for i := 1; i < len(file.Imports); i++ {
		above, below := file.Imports[i-1], file.Imports[i]
		parted := files.Position(below.Pos()).Line > files.Position(above.Pos()).Line+1
		if isStandard(above) != isStandard(below) && !(parted && isStandard(above)) {
			fault(below.Pos(), "the standard library is not a group of its own, before the other imports")
		}
	}
	for _, group := range file.Comments {
		if text := strings.Join(strings.Fields(group.Text()), " "); ruleComment.MatchString(text) && !strings.Contains(text, " then ") {
			fault(group.Pos(), "the comment on a rule lacks its then")
		}
	}
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		at := files.File(file.Pos()).LineStart(min(i+1, len(lines)-1))
		if parsedConstant.MatchString(line) {
			fault(at, "a constant is parsed at run time")
		}
		if fastPath.MatchString(line) && !strings.Contains(lines[i-1]+lines[i+1], "// Fast path") && !strings.HasSuffix(line, "&&") {
			fault(at, "a fast path does not say that it is one")
		}
	}
	return faults
}

func identName(e ast.Expr) string {
	if ident, ok := e.(*ast.Ident); ok {
		return ident.Name
	}
	return ""
}

func isStandard(spec *ast.ImportSpec) bool {
	path, _ := strconv.Unquote(spec.Path.Value)
	return !strings.Contains(path, ".") && !strings.HasPrefix(path, harness.ModulePath)
}

func TestReadabilityFaultsAreFound(t *testing.T) {
	t.Parallel()
	for want, body := range map[string]string{
		"too long":       "var " + strings.Repeat("a", 41) + " int",
		"numbered copy":  "func f() { x2 := x }",
		"group":          "import (\n\"example.com/a\"\n\"slices\"\n)",
		"lacks its then": `// "free": when cents > 0`,
		"parsed":         `var _ = exact.MustParse("5.90")`,
		"fast path":      "func f() {\n\tif x.Small(9) {\n\t}\n}",
	} {
		if faults := readabilityFaults("package p\n" + body + "\n"); len(faults) != 1 || !strings.Contains(faults[0], want) {
			t.Errorf("got %q for %s, want %q", faults, body, want)
		}
	}
}

// TestRulesCanBeFoundInTheOutput looks in generated code for what an auditor would search for.
// TestCases runs the same rules, so the spellings are also known to have the right values.
func TestRulesCanBeFoundInTheOutput(t *testing.T) {
	t.Parallel()
	m := harness.New(t, nil)
	m.Copy("audited", "testdata/cases/audited")
	m.Generate("audited")
	output := m.Read("audited/audited_rules.go")
	for _, want := range []string{
		`// "base": when true then 5.90`,
		"exact.Literal(5.90*10, 10)",
		"exact.Literal(-1.250*100, 100)",
		"exact.Literal(7.50*10, 10)", // through a const
		"exact.Literal(0.20*10, 10)", // through a let
		"let rebate = amount * 0.20", // which is inlined
		"exact.Near(1.190)",
		"1.150 is 23/20", // where only the fast path is left
		"weight > 2.50",
		"count >= 1_000",
		"/* 123456789012345678901234567890.50 */",
		"/* 2027-06-01T00:00:00Z */",
		"if amount.AtLeast(exact.Int(1000)) && amount.AtMost(exact.Int(50_000)) {",
		"\n\t// then 0.75\n",
		`// otherwise "none"`,
		`when grams <= 500 then {fee: 3.90, carrier: "Post"}`,
	} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q", want)
		}
	}
	if t.Failed() {
		t.Log(output)
	}
	// The short form of a comparison is only as fast as the long one while Go inlines it.
	if log := m.Go("build", "-gcflags=-m", "./audited"); !strings.Contains(log, "inlining call to exact.Decimal.AtLeast") {
		t.Errorf("a comparison of decimals is not inlined:\n%s", log)
	}
}
