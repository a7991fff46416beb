// Package matcher writes the Go for regexes, and the tables for regex sets.
//
// # How a generated matcher works
//
// Each regex gets one search function, made of labels and gotos. Every operator is written with a
// label to go to when it fails, and returns the label at which a later failure should resume. An
// operator with nothing else to try returns the label that it was given. One with a choice returns
// a label of its own, whose code takes the next alternative. So backtracking is a chain of gotos
// that is fixed while generating, and the state of each choice is in ordinary variables.
//
// For (?P<user>\w+)\d@ the search function is, in outline:
//
//	search:
//		start = the next start that the filter allows, or goto noMatch
//		i = start
//		userFrom = i                     // DEFINE: the group opens
//		userLeast = i + 1                // COUNT_SET \w+, which fails to nextStart
//		pass over \w; if i < userLeast { goto nextStart }
//		userTried = i
//	afterUser:
//		userStart, userEnd = userFrom, i // PACK: the group closes
//		if s[i:] does not begin with \d@ { goto shortenUser } // SEARCH
//		return the match
//	shortenUser:                         // the label that COUNT_SET returned
//		move userTried back to a digit; if userTried < userLeast { goto nextStart }
//		i = userTried
//		goto afterUser
//	nextStart:
//		move start past the run of \w
//		goto search
//
// On "ann7@", the loop consumes "ann7", and \d@ fails at the @. shortenUser gives back the 7, and
// the second try matches. `rulegen inspect` prints the full code for any pattern.
//
// Only a loop over more than a set or a fixed sequence needs a stack, for the variables of its
// earlier iterations (loops.go). Unless lowering has proved the code linear, each backtrack is
// charged to a budget, and the runtime's engine finishes the search if that runs out.
package matcher

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Declare writes all the matchers of one file, which share their tables.
func Declare(file *gen.File, matchers []*match.Matcher) {
	d := &declarer{tables: &tables{file: file, known: map[tableKey]string{}}}
	for matcher := range ir.Compiling(matchers, func(m *match.Matcher) ir.Decl { return m.Regex }) {
		d.begin(matcher)
		d.regex = matcher.Regex
		d.declare()
	}
}

// MatchFunc returns an expression for the func(string) bool that reports whether regex matches.
func MatchFunc(file *gen.File, regex *ir.Regex) *jen.Statement {
	if !regex.Inline {
		return jen.Id(regex.Name).Dot("MatchString")
	}
	return jen.Id(helperName(file, regex, "Match"))
}

// Program returns a string literal with program in the text form that the runtime decodes.
func Program(program pattern.Program) *jen.Statement { return jen.Lit(program.Encode()) }

// Captures returns a call that reports whether a Captured regex matches text. On a match, the call
// fills groups as FindStringSubmatchIndex would. groups must be an []int of length
// 2*len(regex.Pattern.Names), and does not escape to the heap.
func Captures(file *gen.File, regex *ir.Regex, text, groups jen.Code) *jen.Statement {
	return jen.Id(helperName(file, regex, "Capture")).Call(text, groups)
}

// declarer writes the declarations of a file's regexes. regex is the one being written.
type declarer struct {
	*tables
	regex *ir.Regex
}

func (d *declarer) name(role string) string { return helperName(d.file, d.regex, role) }
func (d *declarer) textParam() jen.Code     { return text().Add(d.file.Universe("string")) }
func (d *declarer) hasGroups() bool         { return len(d.regex.Pattern.Names) > 1 }

func (d *declarer) declare() {
	if !d.regex.Inline {
		d.value()
	}
	d.matchFunction()
	if !d.regex.Inline && d.hasGroups() {
		d.appendGroups()
	}
	if !d.regex.Inline && d.regex.GroupsType != "" {
		d.parse()
	}
	if d.regex.Captured {
		d.file.Declare(jen.Func().Id(d.name("Capture")).Params(d.textParam(), jen.Id("groups").Add(d.ints())).Add(d.file.Universe("bool")).Block(
			d.search(jen.Id("groups")), jen.Return(jen.Id("start").Op(">=").Lit(0))),
			d.name("Capture")+" reports whether s has a match.",
			"If so, it fills groups as FindStringSubmatchIndex would.")
	}
	if d.searches() {
		d.searchFunction()
	}
	for _, declaration := range d.declarations {
		d.file.Out.Add(declaration)
	}
}

// search returns a statement that calls the regex's Search function on the whole text, passing
// groups as the slice to fill. It declares the variable start as the start of the first match, or
// -1.
func (d *declarer) search(groups jen.Code) *jen.Statement {
	return jen.List(jen.Id("start"), jen.Id("_"), jen.Id("_")).Op(":=").
		Id(d.name("Search")).Call(text(), jen.Lit(0), d.file.Matching("Cursor").Values(), groups)
}

// shownPattern returns the pattern as an indented line for a comment, shortened if it is very long.
func (d *declarer) shownPattern() string {
	const longest = 400
	switch source := d.regex.Pattern.Source; {
	case utf8.RuneCountInString(source) > longest:
		return fmt.Sprintf("\t%.*s…", longest, source)
	case strings.TrimSpace(source) == "":
		return "\t" + strconv.Quote(source)
	default:
		return "\t" + source
	}
}

// explained returns the lines of a comment that explains the pattern in English, under the given
// heading.
func (d *declarer) explained(heading string) []string {
	const mostLines = 20
	doc := []string{heading, ""}
	if d.regex.Inline {
		doc = append(doc, d.shownPattern(), "", "That is:", "")
	}
	for _, line := range d.regex.Pattern.Explain(mostLines) {
		doc = append(doc, "\t"+line)
	}
	return doc
}

func (d *declarer) searchFunction() {
	intType, cursor := func() jen.Code { return d.file.Universe("int") }, func() jen.Code { return d.file.Matching("Cursor") }
	d.file.Declare(
		jen.Func().Id(d.name("Search")).
			Params(d.textParam(), jen.Id("start").Add(intType()), jen.Id("cursor").Add(cursor()), jen.Id("groups").Add(d.ints())).
			Params(intType(), intType(), cursor()).
			Block(append(d.tagged(d.matcher.Find), newWriter(d.tables, d.matcher.Find, false).body()...)...),
		append(d.explained(d.name("Search")+" finds:"), "", fmt.Sprintf("Strategy: %s, because %s.", d.matcher.Strategy, d.matcher.Reason))...)
}

// searches reports whether the regex needs a generated Search function. Every regex does, except
// one that is written inline in a rule, captures nothing, and has separate code for a yes-or-no
// test.
func (d *declarer) searches() bool {
	return !d.regex.Inline || d.regex.Captured || d.matcher.Test == nil
}

func (d *declarer) matchFunction() {
	start, doc := d.method("MatchString"), []string{"MatchString reports whether s holds a match."}
	if d.regex.Inline {
		start, doc = jen.Func().Id(d.name("Match")), []string{d.name("Match") + " reports whether s holds a match."}
	}
	if !d.searches() {
		doc = d.explained(d.name("Match") + " reports whether s has:")
	}
	var body []jen.Code
	if d.matcher.Short != nil {
		body = d.bitParallel(d.matcher.Short)
	}
	if d.matcher.Test != nil {
		body = append(body, newWriter(d.tables, d.matcher.Test, true).body()...)
	} else {
		body = append(body, d.search(d.file.Universe("nil")), jen.Return(jen.Id("start").Op(">=").Lit(0)))
	}
	d.file.Declare(start.Params(d.textParam()).Add(d.file.Universe("bool")).Block(body...), doc...)
}

// value writes the package-level value of a declared regex, and its type.
func (d *declarer) value() {
	source, names := jen.Id(quotedPattern(d.regex.Pattern.Source)), gen.Each(d.regex.Pattern.Names, quoted)
	fields := []jen.Code{
		gen.Field("Source", source), gen.Field("Names", jen.Index().Add(d.file.Universe("string")).Values(names...)),
		gen.Field("Search", jen.Id(d.name("Search"))), gen.Field("Own", jen.Parens(jen.Op("*").Id(d.name(""))).Call(d.file.Universe("nil"))),
	}
	d.file.Declare(jen.Var().Id(d.regex.Name).Op("=").Op("&").Id(d.name("")).Values(d.file.Matching("Compiled").Add(gen.Lines(fields...))), d.valueDoc()...)
	d.file.Declare(jen.Type().Id(d.name("")).Id("struct{").Add(d.file.Matching("Compiled")).Op("}"))
}

// valueDoc returns the doc comment of a regex's variable. It says which methods the regex has,
// because go doc does not list those of an unexported type.
func (d *declarer) valueDoc() []string {
	doc := []string{d.regex.Name + " is the regex:"}
	if len(d.regex.Doc) > 0 {
		doc = append(slices.Clone(d.regex.Doc), "", "Its pattern is:")
	}
	methods := fmt.Sprintf("It has the methods of [%s.Regex]", d.file.RuntimePath())
	if d.regex.GroupsType != "" {
		methods += fmt.Sprintf(",\nand Parse, which returns the struct [%s]", d.regex.GroupsType)
	}
	return append(append(doc, "", d.shownPattern(), ""), strings.Split(methods+".", "\n")...)
}

func (d *declarer) method(name string) *jen.Statement {
	return jen.Func().Params(jen.Op("*").Id(d.name(""))).Id(name)
}

func allGroups() *jen.Statement { return jen.Id("groups").Index(jen.Empty(), jen.Empty()) }

func (d *declarer) appendGroups() {
	dst, groups, size := jen.Id("dst"), jen.Id("groups"), jen.Lit(2*len(d.regex.Pattern.Names))
	body := []jen.Code{
		jen.Add(groups).Op(":=").Add(d.file.Matching("SpareCapacity")).Call(dst, size),
		jen.If(jen.Add(groups).Op("==").Add(d.file.Universe("nil"))).Block(
			jen.Add(groups).Op("=").Parens(jen.Op("&").Index(size).Add(d.file.Universe("int")).Values()).Index(jen.Op(":"))),
		d.search(groups),
		jen.Return(d.file.Matching("Appended").Call(dst, groups, jen.Id("start"))),
	}
	// This search writes to its groups even in attempts that fail. Given the spare capacity of dst,
	// it could overwrite an earlier result there without finding a match. So it gets an array of
	// its own.
	if find := d.matcher.Find; !find.GroupsInVariables && !find.GroupsFromEngine {
		body = []jen.Code{
			jen.Var().Add(groups).Index(size).Add(d.file.Universe("int")),
			jen.If(d.search(allGroups()), jen.Id("start").Op("<").Lit(0)).Block(jen.Return(dst)),
			jen.Return(d.file.Universe("append").Call(dst, allGroups().Op("..."))),
		}
	}
	d.file.Declare(d.method("AppendGroups").Params(jen.Add(dst, d.ints()), d.textParam()).Add(d.ints()).Block(body...),
		"AppendGroups returns dst with the result of FindStringSubmatchIndex appended.")
	forward := jen.Id("re").Dot("AppendGroups").Call(dst, d.file.Matching("View").Call(jen.Id("b")))
	d.file.Declare(jen.Func().Params(jen.Id("re").Op("*").Id(d.name(""))).Id("AppendGroupsBytes").
		Params(jen.Add(dst, d.ints()), jen.Id("b").Index().Add(d.file.Universe("byte"))).Add(d.ints()).Block(jen.Return(forward)),
		"AppendGroupsBytes is AppendGroups for bytes, which it does not copy.")
}

func (d *declarer) parse() {
	var fields, values []jen.Code
	for _, f := range d.regex.GroupFields() {
		fields = append(fields, jen.Id(f.Name).Add(d.file.Universe("string")))
		value := d.file.Runtime("Group").Call(text(), slot(2*f.Groups[0]), slot(2*f.Groups[0]+1))
		if len(f.Groups) > 1 {
			args := []jen.Code{text(), allGroups()}
			for _, group := range f.Groups {
				args = append(args, jen.Lit(group))
			}
			value = d.file.Matching("FirstGroup").Call(args...)
		}
		values = append(values, gen.Field(f.Name, value))
	}
	result := func() *jen.Statement { return jen.Id(d.regex.GroupsType) }
	d.file.Declare(jen.Type().Add(result()).Struct(fields...),
		fmt.Sprintf(`%s holds the named groups of %s. One that took no part in the match is "".`, d.regex.GroupsType, d.regex.Name))
	d.file.Declare(d.method("Parse").Params(d.textParam()).Params(result(), d.file.Universe("bool")).Block(
		jen.Var().Id("groups").Index(jen.Lit(2*len(d.regex.Pattern.Names))).Add(d.file.Universe("int")),
		jen.If(d.search(allGroups()), jen.Id("start").Op("<").Lit(0)).Block(jen.Return(result().Values(), d.file.Universe("false"))),
		jen.Return(result().Add(gen.Lines(values...)), d.file.Universe("true"))),
		"Parse returns the named groups of the first match in s, and whether there is one.")
}
