package matcher

import (
	"math/big"
	"slices"

	"github.com/dave/jennifer/jen"
)

// reachable returns statements without those that control can never reach.
func reachable(statements []*statement) (kept []*statement) {
	for i, s := range statements {
		if s.label != nil {
			s.label.at = i
		}
	}
	reached := make([]bool, len(statements))
	for pending := []int{0}; len(pending) > 0; {
		i := pending[len(pending)-1]
		for pending = pending[:len(pending)-1]; !reached[i]; i++ {
			reached[i] = true
			for _, to := range statements[i].jumps {
				pending = append(pending, to.at)
			}
			if statements[i].final {
				break
			}
		}
	}
	for i, s := range statements {
		if reached[i] {
			kept = append(kept, s)
		}
	}
	return kept
}

// needed removes dead stores, by a backward liveness analysis: it drops each assignment whose
// values are never read. If only some of an assignment's values are read, it assigns the others to
// _.
func needed(statements []*statement) (kept []*statement) {
	liveAt := map[*label]*big.Int{}
	for _, s := range statements {
		if s.label != nil {
			liveAt[s.label] = new(big.Int)
		}
	}
	useful := make([]bool, len(statements))
	wanted := make([][]*variable, len(statements)) // for each statement, its live targets
	for changed := true; changed; {
		changed = false
		live := new(big.Int)
		for i, s := range slices.Backward(statements) {
			if s.final {
				live.SetInt64(0)
			}
			for _, to := range s.jumps {
				live.Or(live, liveAt[to])
			}
			if s.label != nil && liveAt[s.label].Cmp(live) != 0 {
				liveAt[s.label].Set(live)
				changed = true
			}
			wanted[i] = wanted[i][:0]
			for _, v := range s.assigns {
				if live.Bit(v.number) != 0 {
					wanted[i] = append(wanted[i], v)
					live.SetBit(live, v.number, 0)
				}
			}
			useful[i] = s.assigns == nil || s.jumps != nil || len(wanted[i]) > 0
			if !useful[i] {
				continue
			}
			for _, v := range s.reads {
				live.SetBit(live, v.number, 1)
			}
		}
	}
	for i, s := range statements {
		if !useful[i] {
			continue
		}
		for k, target := range s.targets {
			if !slices.Contains(wanted[i], s.assigns[k]) {
				*target = *jen.Id("_")
			}
		}
		s.assigns, kept = wanted[i], append(kept, s)
	}
	return kept
}

// withoutNeedlessJumps drops each goto to the very next statement, and then the unused labels.
func withoutNeedlessJumps(statements []*statement) (kept []*statement) {
	var ahead []*label // the labels that directly follow s
	used := map[*label]bool{}
	for _, s := range slices.Backward(statements) {
		switch {
		case s.isGoto && slices.Contains(ahead, s.jumps[0]):
			continue
		case s.label != nil:
			ahead = append(ahead, s.label)
		case !s.isComment:
			ahead = nil
		}
		for _, to := range s.jumps {
			used[to] = true
		}
		kept = append(kept, s)
	}
	slices.Reverse(kept)
	return slices.DeleteFunc(kept, func(s *statement) bool { return s.label != nil && !used[s.label] })
}
