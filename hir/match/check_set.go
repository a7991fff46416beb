package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Check returns an error if the plan breaks an invariant that the runtime relies on. The runtime
// checks none of them, and would silently miss matches. Tests verify every set that is lowered.
func (s *Set) Check() error {
	if len(s.Members) != len(s.Source.Members) {
		return fmt.Errorf("%d patterns were planned, of %d", len(s.Members), len(s.Source.Members))
	}
	g := s.Grams
	if g != (GramLayout{}) && (g.Bits < 1 || g.Length < ShortestGram || g.Length > LongestGram || !slices.Contains([]int{1, 2, 4}, g.Stride)) {
		return fmt.Errorf("no kernel looks up %d bytes by %d bits at a stride of %d", g.Length, g.Bits, g.Stride)
	}
	isSought := func(bucket int) bool {
		if bucket >= FirstFilterBucket {
			return bucket < Buckets && s.Filter != nil
		}
		return bucket >= 0 && g.Stride > 0 && bucket < g.Buckets()
	}
	for i, member := range s.Members {
		err := member.check()
		for _, factor := range member.Factors {
			if !isSought(factor.Bucket) {
				err = fmt.Errorf("neither a filter nor a table of n-grams looks for bucket %d", factor.Bucket)
			}
		}
		if err != nil {
			return fmt.Errorf("pattern %d, %.200q: %w", i, member.Pattern.Source, err)
		}
	}
	return nil
}

func (m Member) check() error {
	switch tree := pattern.WithoutGroups(m.Pattern.Root); {
	case m.Route == Scanned:
		return m.checkFactors()
	case len(m.Factors) > 0 || m.Unverified:
		return errors.New("only a pattern that is scanned for may have literal factors, or be left unverified")
	case m.Route == Starting && !tree.BeginsWith(pattern.BeginText):
		return errors.New("it is tried only at the start of the text, but is not anchored there")
	case m.Route == Ending && !tree.EndsWith(pattern.EndText):
		return errors.New("it is tried only at the end of the text, but is not anchored there")
	}
	return nil
}

// checkFactors returns an error if m's pattern could match without containing one of m.Factors, the
// short texts that the set scans for, or if a factor exceeds the runtime's limits.
func (m Member) checkFactors() error {
	program := m.Pattern.Program
	var byRole [Whole + 1][]int             // the instructions that have factors in each role
	firstBytes := map[int]pattern.ByteSet{} // of the factors of each instruction
	for _, factor := range m.Factors {
		pc := factor.Instruction
		switch {
		case pc < 0 || pc >= len(program) || program[pc].Op != pattern.Consume:
			return fmt.Errorf("instruction %d has a literal factor, but consumes nothing", pc)
		case len(factor.Bytes) == 0 || len(factor.Bytes) > FactorSize:
			return fmt.Errorf("the runtime has no place for a literal factor of %d bytes", len(factor.Bytes))
		}
		byRole[factor.Role], firstBytes[pc] = append(byRole[factor.Role], pc), firstBytes[pc].Union(factor.Bytes[0])
	}
	foldsToASCII := slices.ContainsFunc(m.Factors, func(w Factor) bool { return w.FoldsToASCII })
	for _, factor := range m.Factors {
		pc := factor.Instruction
		chars := program[pc].Set
		if foldsToASCII {
			chars = FoldedToASCII(chars)
		}
		if chars.FirstBytes().Overlaps(firstBytes[pc].Not()) {
			return fmt.Errorf("instruction %d consumes a character that begins none of its literal factors", pc)
		}
	}
	for pc, reached := range reachable(program, slices.Concat(byRole[Ordinary], byRole[Whole], byRole[AfterGap])) {
		if reached && program[pc].Op == pattern.Match {
			return errors.New("a match can avoid all of its literal factors")
		}
	}
	reached := reachable(program, byRole[BeforeGap])
	if slices.ContainsFunc(byRole[AfterGap], func(pc int) bool { return reached[pc] }) {
		return errors.New("a match can come to a literal factor after a gap without passing one before the gap")
	}
	return nil
}

// reachable marks the instructions that some path from the start of program comes to without
// passing through any of barriers.
func reachable(program pattern.Program, barriers []int) []bool {
	reached, barred := make([]bool, len(program)), make([]bool, len(program))
	for _, pc := range barriers {
		barred[pc] = true
	}
	reached[0] = true
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for _, next := range program[queue[0]].Successors() {
			if !barred[queue[0]] && !reached[next] {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	return reached
}
