package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/big"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/runtime/exact"
)

// A Change is an input whose result or error differs between two versions.
type Change struct {
	Line int  `json:"line"`
	Old  Side `json:"old"`
	New  Side `json:"new"`
}

// A Side is the answer of one of the two versions in a [Change].
type Side struct {
	driver.Answer
	// Rules are the likely cause of the change: those that fired in this version only, or whose text differs.
	// If the same rules fired in both versions, as after an edit of a let or a constant, Rules has all of them.
	Rules []*Rule `json:"rules,omitempty"`
}

// A Comparison sums up how two versions differ.
type Comparison struct {
	Inputs   int
	Changed  int
	Failed   int       // inputs that failed for the same cause in both versions, or have a field that the new version lacks and the old one would refuse too
	Unread   int       // the failed inputs that could not be read, so that no rule ran
	Failure  Answer    // the new version's answer to the first failed input
	Totals   []*Total  // one for a numeric result, or one for each numeric field of the result
	Coverage *Coverage // of the new version
}

// A Total adds up a number over the inputs for which both versions give one.
type Total struct {
	Name     string // "result", or the path of a field, such as "result.fee"
	Old, New big.Rat
	Inputs   int

	// The sums of the short numbers, which are much faster to add as decimals. [Compare] adds them to Old and New at its end.
	shortOld, shortNew exact.Decimal

	isRounded bool // the digits of some number never end
	// isAmount says that some number is not that of a named Go constant. Otherwise the numbers are
	// probably codes, such as Allow and Deny, whose sum means nothing.
	isAmount bool
}

// The exact sum of many fractions could grow without bound. So a number whose digits never end is added with
// termPlaces decimal places, and its total is rounded to totalPlaces, which hides the error: three thirds give 1.
const termPlaces, totalPlaces = 60, 20

// Compare runs facts, whose Data must be an [io.ReaderAt], through two runners, in constant memory.
// It calls observe after each input, with the change or, if the versions agree, nil. The old version ignores unknown fields.
func Compare(ctx context.Context, old, new *Runner, facts Facts, observe func(*Comparison, *Change)) (*Comparison, error) {
	data, ok := facts.Data.(io.ReaderAt)
	if !ok || old == new {
		return nil, errors.New("a comparison needs two runners, and facts that can be read twice")
	}
	var oldNames, newNames []string
	answers := func(r *Runner, names *[]string, facts Facts, want Want) iter.Seq2[*Answer, error] {
		facts.Data = io.NewSectionReader(data, 0, 1<<63-1)
		want.Result, want.Comparing, want.Columns = true, true, func(c Columns) { *names = c.Result }
		return r.Run(ctx, facts, want)
	}
	lenient := facts
	lenient.IgnoreUnknown, lenient.ByName = true, old.Params == 1 && new.Params > 1
	nextOld, stop := iter.Pull2(answers(old, &oldNames, lenient, Want{AllKnown: !facts.IgnoreUnknown}))
	defer stop()

	c := &Comparison{Coverage: new.NewCoverage()}
	outOfStep := errors.New("the two versions do not take the same input values, as their parameters differ")
	for now, err := range answers(new, &newNames, facts, Want{}) {
		if err != nil {
			return nil, err
		}
		before, err, more := nextOld()
		if err != nil {
			return nil, fmt.Errorf("with the old rules: %w", err)
		} else if !more {
			return nil, outOfStep
		}
		c.Inputs++
		c.Coverage.Add(now)
		for i, cell := range now.Cells {
			if j := slices.Index(oldNames, newNames[i]); j >= 0 && j < len(before.Cells) {
				c.addToTotal(newNames[i], before.Cells[j], cell)
			}
		}
		observe(c, c.change(before, now))
	}
	c.Totals = slices.DeleteFunc(c.Totals, func(t *Total) bool { return !t.isAmount })
	for _, total := range c.Totals {
		before, now := exact.ToBigRat[big.Rat](total.shortOld), exact.ToBigRat[big.Rat](total.shortNew)
		total.Old.Add(&total.Old, &before)
		total.New.Add(&total.New, &now)
		if total.isRounded {
			round(&total.Old, totalPlaces)
			round(&total.New, totalPlaces)
		}
	}
	_, err, more := nextOld()
	if err == nil && more {
		err = outOfStep
	}
	return c, err
}

// addToTotal adds the two versions' cells for one input to the named total, if both stand for numbers.
func (c *Comparison) addToTotal(name string, oldCell, newCell driver.Part) {
	old, new, isAmount := numberIn(oldCell), numberIn(newCell), oldCell.Number || newCell.Number
	if old == "" || new == "" {
		return
	}
	isShort := func(number string) bool { return len(number) <= 18 && !strings.ContainsAny(number, "eE/") }
	if isShort(old) && isShort(new) {
		total := c.countIn(name, isAmount)
		total.shortOld, total.shortNew = total.shortOld.Add(exact.MustParse(old)), total.shortNew.Add(exact.MustParse(new))
		return
	}
	var before, now big.Rat
	_, oldFits := before.SetString(old) // SetString refuses a huge exponent, such as 1e999999999
	_, newFits := now.SetString(new)
	if oldFits && newFits {
		total := c.countIn(name, isAmount)
		if strings.Contains(old+new, "/") {
			total.isRounded = true
			round(&before, termPlaces)
			round(&now, termPlaces)
		}
		total.Old.Add(&total.Old, &before)
		total.New.Add(&total.New, &now)
	}
}

// numberIn returns the number that cell stands for, spelled as in JSON or as a fraction, or "" if there is none.
func numberIn(cell driver.Part) string {
	if cell.Number {
		return cmp.Or(cell.Exact, cell.Text)
	}
	return cell.Exact
}

func round(number *big.Rat, places int) { number.SetString(number.FloatString(places)) }

// countIn counts one more input in the named total, which it creates if necessary, and returns the total.
func (c *Comparison) countIn(name string, isAmount bool) *Total {
	i := slices.IndexFunc(c.Totals, func(t *Total) bool { return t.Name == name })
	if i < 0 {
		i, c.Totals = len(c.Totals), append(c.Totals, &Total{Name: name})
	}
	c.Totals[i].Inputs++
	c.Totals[i].isAmount = c.Totals[i].isAmount || isAmount
	return c.Totals[i]
}

// change compares the two answers to one input and updates the counts in c. It returns nil if the answers agree.
func (c *Comparison) change(old, new *Answer) *Change {
	switch {
	case old.Error == "" && new.Error == "" && old.Text == new.Text && bytes.Equal(old.Result, new.Result) && bytes.Equal(old.Exact, new.Exact):
		return nil
	case old.Error != "" && new.Error != "" && cmp.Or(old.Cause, old.Error) == cmp.Or(new.Cause, new.Error),
		new.Unread != nil && old.Unread != nil,
		// An unknown field is a slip in the facts, unless the edit removed it: then callers that send it will be refused.
		new.Unread != nil && new.Unread.Unknown && !old.AllKnown:
		if new.Unread != nil {
			c.Unread++
		}
		c.Failed++
		if c.Failed == 1 {
			c.Failure = *new
		}
		return nil
	}
	c.Changed++
	change := &Change{new.Line, Side{old.Answer, without(old.Fired, new.Fired)}, Side{new.Answer, without(new.Fired, old.Fired)}}
	if change.Old.Rules == nil && change.New.Rules == nil {
		change.Old.Rules, change.New.Rules = without(old.Fired, nil), without(new.Fired, nil)
	}
	change.Old.Line, change.New.Line = 0, 0
	return change
}

// without returns, once each, the rules that occur more often in fired than in others. Rules are matched by their text.
func without(fired, others []*Rule) (rules []*Rule) {
	surplus := map[string]int{}
	for _, rule := range others {
		surplus[rule.Source]--
	}
	for _, rule := range fired {
		surplus[rule.Source]++
	}
	for _, rule := range fired {
		if surplus[rule.Source] > 0 {
			rules, surplus[rule.Source] = append(rules, rule), 0
		}
	}
	return rules
}
