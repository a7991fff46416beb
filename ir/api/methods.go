package api

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// regexMethods lists the methods of the runtime's Regex interface, for stubs. A test checks that
// the two agree.
const regexMethods = `
	Spans(s string) $iter.Seq2[int, int]; AppendGroups(dst []int, s string) []int; Match(b []byte) bool; MatchString(s string) bool
	SpansBytes(b []byte) $iter.Seq2[int, int]; AppendGroupsBytes(dst []int, b []byte) []int
	Find(b []byte) []byte; FindIndex(b []byte) []int; FindSubmatch(b []byte) [][]byte; FindSubmatchIndex(b []byte) []int
	FindString(s string) string; FindStringIndex(s string) []int; FindStringSubmatch(s string) []string; FindStringSubmatchIndex(s string) []int
	FindAll(b []byte, n int) [][]byte; FindAllIndex(b []byte, n int) [][]int
	FindAllSubmatch(b []byte, n int) [][][]byte; FindAllSubmatchIndex(b []byte, n int) [][]int
	FindAllString(s string, n int) []string; FindAllStringIndex(s string, n int) [][]int
	FindAllStringSubmatch(s string, n int) [][]string; FindAllStringSubmatchIndex(s string, n int) [][]int
	Expand(dst, template, src []byte, match []int) []byte; ExpandString(dst []byte, template, src string, match []int) []byte
	ReplaceAll(src, repl []byte) []byte; ReplaceAllLiteral(src, repl []byte) []byte; ReplaceAllFunc(src []byte, repl func([]byte) []byte) []byte
	ReplaceAllString(src, repl string) string; ReplaceAllLiteralString(src, repl string) string
	ReplaceAllStringFunc(src string, repl func(string) string) string; Split(s string, n int) []string
	String() string; NumSubexp() int; SubexpNames() []string; SubexpIndex(name string) int
	AppendText(b []byte) ([]byte, error); MarshalText() ([]byte, error)`

// setMethods lists the methods of the runtime's RegexSet interface, for stubs. A test checks that
// the two agree.
const setMethods = `
	Len() int; Name(i int) string; Regex(i int) $stubRegex; MatchString(s string) bool; Match(b []byte) bool
	First(s string) (pattern int, ok bool); Which(s string) $iter.Seq[int]; Matches(s string) $iter.Seq[$stubMatch]
	FirstBytes(b []byte) (pattern int, ok bool); WhichBytes(b []byte) $iter.Seq[int]; MatchesBytes(b []byte) $iter.Seq[$stubMatch]
	MatchesReader(r $io.Reader) $iter.Seq2[$stubStreamMatch, error]
	At(s string, offset int) (pattern, end int, ok bool); AtBytes(b []byte, offset int) (pattern, end int, ok bool)
	LongestAt(s string, offset int) (pattern, end int, ok bool); LongestAtBytes(b []byte, offset int) (pattern, end int, ok bool)
	AppendGroups(dst []int, s string, pattern, start int) []int; AppendGroupsBytes(dst []int, b []byte, pattern, start int) []int`

// methodStubs returns a declaration without a body for each method in list, which is written like
// the body of an interface.
func methodStubs(receiver, list string) (source string) {
	for method := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ';' || r == '\n' }) {
		source += "func (" + receiver + ") " + method + "\n"
	}
	return source
}

// A Method describes a method of a generated type.
type Method struct {
	Name, Doc string
	Target    string // the runtime's method that does the work, if that has another name
	Params    []*types.Var
	Results   []types.Type
	ByValue   bool // the method has a value receiver
}

var (
	errorType   = types.Universe.Lookup("error").Type()
	bytesType   = types.NewSlice(types.Universe.Lookup("byte").Type())
	now         = param("now", imported("time", "Time"))
	stepResults = []types.Type{types.NewSlice(ir.String), errorType}
)

// Duration is a placeholder for the type time.Duration, which has only the right name.
var Duration = imported("time", "Duration")

// FlowMethods are the methods of a flow's Go type.
var FlowMethods = []Method{
	{Name: "Start", Doc: "runs to the first listen or the end, and returns the lines said.", Params: []*types.Var{now}, Results: stepResults},
	{
		Name: "Hear", Doc: "delivers text and returns the lines said. Once the listen has run out, it acts as Tick.",
		Params: []*types.Var{now, param("text", ir.String)}, Results: stepResults,
	},
	{Name: "Tick", Doc: "acts on the deadline if it has come, and returns the lines said.", Params: []*types.Var{now}, Results: stepResults},
	{Name: "Deadline", Doc: "returns when to call Tick next, if ever.", Results: []types.Type{now.Type(), ir.Bool}},
	{Name: "State", Doc: "returns the name of the state that the flow starts, waits or ended in.", Results: []types.Type{ir.String}},
	{Name: "Done", Doc: "reports whether the flow has ended.", Results: []types.Type{ir.Bool}},
	// With a pointer receiver, a flow held by value would silently be stored as {}.
	{Name: "MarshalJSON", Target: "Marshal", Doc: "stores all but the parameters.", Results: []types.Type{bytesType, errorType}, ByValue: true},
	{
		Name: "UnmarshalJSON", Target: "Unmarshal", Doc: "restores a stored flow, keeping the parameters of this one.",
		Params: []*types.Var{param("data", bytesType)}, Results: []types.Type{errorType},
	},
	{
		Name: "Run", Doc: "drives the flow with real timers until it ends, a step fails or ctx is done.",
		Params: []*types.Var{
			param("ctx", imported("context", "Context")), param("in", types.NewChan(types.RecvOnly, ir.String)),
			param("say", types.NewSignatureType(nil, nil, nil, types.NewTuple(param("", ir.String)), nil, false)),
		},
		Results: []types.Type{errorType},
	},
}

func param(name string, t types.Type) *types.Var { return types.NewParam(token.NoPos, nil, name, t) }

// imported returns a placeholder for a type of a package in [Imports]. It has only the right name.
func imported(pkg, name string) types.Type {
	return types.NewNamed(types.NewTypeName(token.NoPos, types.NewPackage(pkg, pkg), name, nil), types.NewStruct(nil, nil), nil)
}

func flowMethodStubs() (source string) {
	qualify := func(pkg *types.Package) string { return "$" + pkg.Name() }
	for _, m := range FlowMethods {
		receiver, results := "*$self", ""
		if m.ByValue {
			receiver = "$self"
		}
		for _, result := range m.Results {
			results += types.TypeString(result, qualify) + ","
		}
		source += fmt.Sprintf("func (%s) %s%s (%s)\n", receiver, m.Name, types.TypeString(types.NewTuple(m.Params...), qualify), results)
	}
	return source
}
