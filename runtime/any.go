package rulegen

// Held records the rules of an `any` rule set that have held so far in one evaluation.
type Held struct {
	Fired *Firings // collects their numbers, unless it is nil
	Some  bool     // whether a rule has held
	first int
}

// Note records that the rule with this number holds, and reports whether it is the first that does.
func (h *Held) Note(rule int) (isFirst bool) {
	h.Fired.Note(rule)
	if h.Some {
		return false
	}
	h.Some, h.first = true, rule
	return true
}

// Disagree returns the error for a rule whose result differs from that of the first rule that held.
func (l *Labels) Disagree(held *Held, rule int) error {
	return l.Fail(rule, dissenter(l.Fired(held.first)[0]))
}

// A dissenter is the error of an `any` rule set in which two rules hold with different results. It names the earlier rule.
type dissenter Fired

func (d dissenter) Error() string {
	return "rules that hold together must agree, but " + describeRule(Fired(d)) + " gives another result"
}

func (dissenter) Is(target error) bool { return target == ErrNotUnique }
