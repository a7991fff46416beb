package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Check returns an error that lists each invariant of the operators that the matcher breaks. Tests
// call it after every pass.
func (m *Matcher) Check() error {
	var faults []error
	for _, routine := range m.Routines() {
		if routine.NeedsEngine() && m.Engine == nil {
			faults = append(faults, errors.New("a routine needs an engine, and there is none"))
		}
		faults = append(faults, routine.Body.check(false)...)
	}
	return errors.Join(faults...)
}

// NeedsEngine reports whether r may leave some of its work to the runtime's general regex engine,
// so that its [Matcher] must have an Engine.
func (r *Routine) NeedsEngine() bool {
	return r.Budgeted || r.GroupsFromEngine || r.Body.Pushes() || Has[*Handover](r.Body)
}

// Pushes reports whether b has a loop that saves its iterations on the backtracking stack. That
// stack has a size limit, so such code needs an Engine to fall back on.
func (b Block) Pushes() bool {
	return b.Any(func(op Op) bool { loop, ok := op.(*Count); return ok && !loop.Possessive })
}

// check returns an error for each malformed or misplaced operator in b, at any depth. inLevel says
// that b lies inside a [Try] or a [Dispatch] of the same generated function, which a successful
// [Pop] requires.
func (b Block) check(inLevel bool) (faults []error) {
	for i, op := range b {
		require := func(ok bool, rule string) {
			if !ok {
				faults = append(faults, fmt.Errorf("%s: %s", op, rule))
			}
		}
		inside := inLevel
		switch op := op.(type) {
		case *Try:
			inside = op.Kind == Branches
			require(!op.Negated || IsLookaround(op), "must be a lookaround to be negated")
		case *Dispatch:
			inside = true
		case *Part:
			inside = false
		case *Condition:
			try, afterTry := b[max(i-1, 0)].(*Try)
			require(afterTry && try.Kind == Branches, "must follow a plain TRY")
			require(slices.ContainsFunc(op.OK, func(op Op) bool { _, pops := op.(*Pop); return pops }), "must leave its level on success")
		case *Pop:
			require(inLevel || !op.OK, "must be inside a level")
			require(i == len(b)-1 || !op.OK, "must end its block")
		case *Search:
			require(len(op.Seq) > 0, "must not be empty")
		case *CountSeq:
			require(op.valid() && !op.Lazy && len(op.Seq) > 0, "must be greedy and consume")
		case *Count:
			require(op.valid(), "has impossible bounds")
		case *CountSetBack:
			require(op.valid(), "has impossible bounds")
		case *CountSet:
			require(op.valid(), "has impossible bounds")
			require(!op.Lazy || op.Min == 0, "must start from 0 when lazy")
			require(op.Possessive || op.Set.IsASCII() || op.Min <= 1, "cannot give back to a count of wide characters")
			require(op.Scan == ScanEach || op.Set.Bytewise(), "cannot be scanned by bytes")
		}
		for _, inner := range op.blocks() {
			faults = append(faults, inner.check(inside)...)
		}
	}
	return faults
}

func (b Bounds) valid() bool {
	return b.Min >= 0 && (b.Max == pattern.Unbounded || b.Max >= max(b.Min, 1)) && !(b.Lazy && b.Possessive)
}
