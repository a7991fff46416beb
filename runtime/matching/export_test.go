package matching

import (
	"io"
	"iter"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// MatchesReaderWithin is MatchesReader with other limits: see [readerLimits]. The limit on outcomes
// follows from tail, so a small tail makes both tiny.
func (set *LookSet) MatchesReaderWithin(r io.Reader, block, held, tail int) iter.Seq2[rulegen.StreamMatch, error] {
	return func(yield func(rulegen.StreamMatch, error) bool) {
		set.readyExact()
		newSetReader(&set.Set, set.Exact, readerLimits{block, held, tail, tail * tail}).run(r, yield)
	}
}
