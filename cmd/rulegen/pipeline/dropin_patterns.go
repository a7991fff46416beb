package pipeline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"unicode"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/ir"
)

// knownFile is the file of the drop-in package that holds the known patterns, from that package's
// folder.
const knownFile = "known/known.go"

// The budget for the known patterns that get generated code, in nodes of their syntax trees. Each
// pattern also counts nodesPerPattern, for the methods of its type. The Go compiler takes a few
// seconds for the whole budget, and almost no time for the tables of the other patterns.
const (
	codeBudget      = 4000
	nodesPerPattern = 40
)

// emitKnown returns the contents of [knownFile] for the known patterns of a module.
func emitKnown(module *load.Module, patterns []known.Pattern, runtime Runtime, options Options) ([]byte, diag.List) {
	pkg := &load.Package{
		Dir:  filepath.Join(module.Dir, DropInFolder, path.Dir(knownFile)),
		Path: path.Join(module.Path, DropInFolder, path.Dir(knownFile)),
	}
	file := &ir.File{Name: "known.rules"}
	set := &ir.RegexSet{Header: ir.Header{Name: "Patterns", Doc: []string{"Patterns holds the known patterns."}}, Known: true}
	var hot, constant []int
	byText := func(a, b known.Pattern) int { return cmp.Compare(a.Text, b.Text) }
	for _, p := range slices.SortedFunc(slices.Values(patterns), byText) {
		parsed, fault := regex.ParseStrict(p.Text)
		if fault != nil || known.NeedsStandard(p.Text) {
			continue // The pattern stays unknown, so it runs on Go's regexp.
		}
		if p.Hot {
			hot = append(hot, len(set.Members))
		} else if p.Constant {
			constant = append(constant, len(set.Members))
		}
		member := ir.SetMember{Pattern: parsed}
		if regex.NeedsUnicode(p.Text) {
			member.Unicode, file.Unicode = unicode.Version, unicode.Version
		}
		set.Members = append(set.Members, member)
	}
	giveCode(set.Members, hot, constant)

	program := &ir.Program{Package: types.NewPackage(pkg.Path, path.Base(pkg.Path)), Files: []*ir.File{file}, GoNames: []string{set.Name}}
	file.Decls = []ir.Decl{set}
	for _, member := range set.Members {
		if member.Code != nil {
			file.Decls, program.GoNames = append(file.Decls, member.Code), append(program.GoNames, member.Code.Name)
		}
	}
	options.Instrument = nil
	files, problems := Emit(pkg, program, runtime, options)
	return files["known_rules.go"], problems
}

// giveCode sets the Code of as many members as [codeBudget] allows. Each of ranks lists indexes in
// members. An earlier rank comes first, and within a rank the smaller patterns do.
func giveCode(members []ir.SetMember, ranks ...[]int) {
	size := func(i int) int { return members[i].Pattern.Root.Size() + nodesPerPattern }
	left := codeBudget
	for _, rank := range ranks {
		slices.SortStableFunc(rank, func(a, b int) int { return cmp.Compare(size(a), size(b)) })
		for _, i := range rank {
			if size(i) > left {
				break
			}
			left -= size(i)
			// Passes rewrite a regex's pattern in place, so it gets its own. Its name comes from its text,
			// so that adding a pattern does not rename the others.
			source := members[i].Pattern.Source
			own, _ := regex.ParseStrict(source)
			digest := sha256.Sum256([]byte(source))
			members[i].Code = &ir.Regex{Header: ir.Header{Name: fmt.Sprintf("pattern%X", digest[:6])}, Pattern: own}
		}
	}
}
