package opt

import (
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
)

// findAfterDotStar makes a loop such as .* search for what follows it, in place of trying the rest
// of the pattern after every iteration. A lazy loop searches forwards, and a greedy one backwards.
// In <.*>, backtracking then jumps straight to the last >. The search stays within the text that
// the loop can consume, and goes on if the rest of the pattern fails.
func findAfterDotStar(loop *match.CountSet) {
	const fewIterations = 3
	if loop.Possessive || loop.Max != pattern.Unbounded && loop.Max-loop.Min <= fewIterations {
		return
	}
	candidates := loop.Next.Chars.Intersect(loop.Set)
	if candidates.HasInvalid() || match.Frequency(candidates.FirstBytes().Intersect(pattern.HighBytes.Not())) > cost.CommonFollower {
		return
	}
	if !loop.Lazy {
		loop.Seek = &match.Seek{Bytes: candidates.FirstBytes()}
		return
	}
	offset := rarestOffset(loop)
	if offset == 0 && len(loop.NextText) > 1 && len(loop.Set.Not()) == 0 && loop.Max == pattern.Unbounded {
		loop.Seek = &match.Seek{Text: loop.NextText}
		return
	}
	if offset > 0 {
		candidates = pattern.SetOf(rune(loop.NextText[offset]))
	}
	over := &match.CountSet{Set: loop.Set.Minus(candidates), Bounds: match.Bounds{Max: pattern.Unbounded, Possessive: true}}
	loop.Seek = &match.Seek{Over: over, Offset: offset}
	if loop.Max != pattern.Unbounded {
		// The scan may cut a character in two at the horizon. Put the horizon so far out that such
		// a character lies beyond the loop's Max.
		_, widest := loop.Set.Widths()
		loop.Seek.Horizon = loop.Max*widest + offset + utf8.UTFMax
	}
}

// rarestOffset returns the offset of the rarest byte in the literal that follows the loop. It
// considers only the leading ASCII bytes of the literal that a scan over the loop's set can reach.
func rarestOffset(loop *match.CountSet) (offset int) {
	text := loop.NextText
	for i := 1; i < len(text) && loop.Set.Bytewise(); i++ {
		if max(text[i-1], text[i]) >= utf8.RuneSelf || !loop.Set.Has(rune(text[i-1])) {
			break
		}
		if match.Frequency(pattern.OneByte(text[i])) < match.Frequency(pattern.OneByte(text[offset])) {
			offset = i
		}
	}
	return offset
}
