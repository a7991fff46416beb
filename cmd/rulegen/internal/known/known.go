// Package known finds a module's known patterns: those that its drop-in package, the generated
// stand-in for Go's regexp, runs on generated code or tables.
//
// They come from two places: the constants that the module's Go passes to the drop-in package, and
// the pattern list, regexp.patterns. A pattern that is missed runs on Go's regexp, so a miss costs
// speed and never changes a result.
package known

import (
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

const (
	// FileName is the name of the pattern list, at the root of a module.
	FileName = "regexp.patterns"
	// Folder is where the drop-in package is, from the root of a module.
	Folder = "internal/rulegen/regexp"
)

// A Pattern is a known pattern of a module.
type Pattern struct {
	Text     string
	Hot      bool // the pattern list marks it as one that takes much of the program's time
	Constant bool // the module's Go passes it to the drop-in package as a constant
}

// Patterns returns the known patterns of a module, as overlay changes its files. They are distinct
// and sorted by text, and Go's regexp accepts each. The problems are those of the pattern list.
func Patterns(module *load.Module, overlay load.Overlay) ([]Pattern, diag.List) {
	list, problems := ReadList(module, overlay)
	if problems.HasErrors() {
		return nil, problems
	}
	byText := map[string]Pattern{}
	for text, entry := range list.entries {
		if !entry.refused {
			byText[text] = Pattern{Text: text, Hot: entry.hot}
		}
	}
	for _, text := range constants(module, overlay) {
		if Refusal(text) == nil {
			byText[text] = Pattern{Text: text, Hot: byText[text].Hot, Constant: true}
		}
	}
	return slices.SortedFunc(maps.Values(byText), func(a, b Pattern) int { return strings.Compare(a.Text, b.Text) }), problems
}

// Refusal returns the error that regexp.Compile gives for a pattern, or nil if it accepts it.
func Refusal(pattern string) error {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err
}
