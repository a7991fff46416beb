package record

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
	"github.com/rulegen/rulegen/ir"
)

// The limits on the lists of patterns by time. The patterns that are added are always printed
// in full, since they may hold private text.
const (
	maxListed = 10
	maxWidth  = 100
)

// PrintAdded reports a recording whose changes were written to the pattern list, named listName.
func (f *Findings) PrintAdded(w io.Writer, listName string) {
	after, added := maps.Clone(f.before), 0
	for _, pattern := range f.Changed {
		fmt.Fprintln(w, "+", known.Line(pattern.Text, pattern.Hot))
		after[pattern.Text] = pattern
		if f.isNew(pattern.Text) {
			added++
		}
	}
	switch marked := len(f.Changed) - added; {
	case added > 0:
		fmt.Fprintf(w, "Added %s to %s. Check the lines above for private text before you commit it.\n", ir.Counted(added, "pattern"), listName)
	case marked > 0:
		fmt.Fprintf(w, "Marked %s as hot in %s.\n", ir.Counted(marked, "pattern"), listName)
	default:
		fmt.Fprintf(w, "Nothing to add to %s.\n", listName)
	}
	f.printKnown(w, after)
	still := f.profile.unlogged.total()
	for text, usage := range f.profile.patterns {
		if _, isKnown := after[text]; !isKnown {
			still += usage.total()
		}
	}
	fmt.Fprintln(w, f.timeSentence())
	if added > 0 {
		fmt.Fprintf(w, "The added patterns are known from now on. Those that are still unknown took %s.\n", percent(f.profile.share(still)))
	}
	f.printLimits(w)
}

// PrintChecked reports a recording that changes nothing, and lists the slowest unknown patterns.
func (f *Findings) PrintChecked(w io.Writer) {
	f.printKnown(w, f.before)
	fmt.Fprintln(w, f.timeSentence())
	f.printByTime(w, slices.DeleteFunc(slices.Collect(maps.Keys(f.profile.patterns)), func(text string) bool {
		return !f.profile.isUnknown(text) || f.profile.patterns[text].total() == 0
	}))
	f.printLimits(w)
}

func (f *Findings) timeSentence() string {
	return fmt.Sprintf("This run spent %v on patterns, %s of it on unknown ones.", rounded(f.profile.total), percent(f.UnknownShare))
}

// printKnown says how many patterns are known, and lists the hot ones.
func (f *Findings) printKnown(w io.Writer, patterns map[string]known.Pattern) {
	hot := slices.DeleteFunc(slices.Collect(maps.Keys(patterns)), func(text string) bool { return !patterns[text].Hot })
	if len(hot) == 0 {
		fmt.Fprintf(w, "Known: %s, none hot.\n", ir.Counted(len(patterns), "pattern"))
		return
	}
	fmt.Fprintf(w, "Known: %s, %d hot:\n", ir.Counted(len(patterns), "pattern"), len(hot))
	f.printByTime(w, hot)
}

// printByTime lists the slowest of patterns, each with its share of the time.
func (f *Findings) printByTime(w io.Writer, patterns []string) {
	share := func(text string) float64 {
		if usage := f.profile.patterns[text]; usage != nil {
			return f.profile.share(usage.total())
		}
		return 0
	}
	slices.SortFunc(patterns, func(a, b string) int { return cmp.Or(cmp.Compare(share(b), share(a)), cmp.Compare(a, b)) })
	for _, text := range patterns[:min(len(patterns), maxListed)] {
		shown := []rune(known.Quote(text))
		if len(shown) > maxWidth {
			shown = append(shown[:maxWidth-1], '…')
		}
		fmt.Fprintf(w, "%6s  %s\n", percent(share(text)), string(shown))
	}
	if len(patterns) > maxListed {
		fmt.Fprintf(w, "        and %d more\n", len(patterns)-maxListed)
	}
}

func (f *Findings) printLimits(w io.Writer) {
	if f.overLimit {
		fmt.Fprintf(w, "The limit of %d patterns or %d MB of their text is passed, so only hot patterns can be added.\n"+
			"If the program makes patterns from its input, record a run with less input, or use Go's regexp for those.\n", MaxPatterns, MaxBytes>>20)
	}
	if f.profile.truncated {
		fmt.Fprintf(w, "The recording stopped early, at its limit of %d MB. Record fewer processes at a time.\n", MaxLog>>20)
	}
}

// percent writes a share from 0 to 1. It writes "0%" only for nothing at all.
func percent(share float64) string {
	if share > 0 && share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// rounded returns d with at most three significant digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
