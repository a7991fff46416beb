package rulegen

import "strconv"

// ErrNotUnique matches the error of a `unique` rule set in which two rules hold, and that of an
// `any` rule set in which two rules hold with different results.
const ErrNotUnique Cause = "two rules hold"

// Claim stores rule, the number of a rule that holds in a `unique` rule set, in *held. If *held is
// not NoRule, an earlier rule held too, and Claim returns an error instead.
func (l *Labels) Claim(held *int, rule int) error {
	if *held != NoRule {
		return l.notUnique(*held, rule)
	}
	*held = rule
	return nil
}

func (l *Labels) notUnique(earlier, rule int) error {
	return l.Fail(rule, rival(l.Fired(earlier)[0]))
}

// A rival is the error of a `unique` rule set in which two rules hold. It names the earlier rule.
type rival Fired

func (r rival) Error() string { return "only one rule may hold, but so does " + describeRule(Fired(r)) }

// describeRule returns a phrase such as `rule "gold" at shop.rules:4`.
func describeRule(r Fired) string {
	name := "the rule"
	if r.Rule != "" {
		name = `rule "` + r.Rule + `"`
	}
	return name + " at " + r.File + ":" + strconv.Itoa(r.Line)
}

func (rival) Is(target error) bool { return target == ErrNotUnique }
