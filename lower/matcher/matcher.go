// Package matcher chooses how each regex runs, and lowers it to operators.
package matcher

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
)

// Lower chooses a strategy for regex, leaving out the techniques named in off.
func Lower(regex *ir.Regex, off map[string]bool) *match.Matcher {
	return &match.Matcher{Regex: regex}
}
