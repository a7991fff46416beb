package flow

import (
	"slices"
	"strconv"
	"strings"
)

// findCall returns the `call` statement of the current rules after which a restored flow resumes,
// or nil if there is none. stored describes a call that was pending when the flow was stored, and
// the rules may have been edited since.
//
// Three things describe a call: its conditions, the statements that lead up to it, and those that
// follow it. Two of them must be as they were, since another call can have any one of them.
// For a call that has no other beside it, the conditions are enough.
// findCall prefers the call under the same conditions, and then the call with the same statements
// before and after it. Last, it takes the call whose conditions only gained or lost alternatives.
func (m *Machine[S]) findCall(stored storedCall) *Call[S] {
	in, callee, plan := m.currentStateName(stored.in), m.currentStateName(stored.callee), m.script.Plan()
	callsWhere := func(test func(*Call[S]) bool) (found []*Call[S]) {
		for i := range plan.Calls {
			if call := &plan.Calls[i]; call.In == in && call.Callee == callee && test(call) {
				found = append(found, call)
			}
		}
		return found
	}
	for _, normalize := range []normalizer{WithoutSpaces, m.withCurrentNames} {
		if found := callsWhere(func(c *Call[S]) bool { return c.isInPlaceOf(stored, normalize) }); len(found) == 1 {
			return found[0]
		}
	}
	hasLeadUp := func(c *Call[S]) bool { return c.hasLeadUpOf(stored, m.withCurrentNames) }
	found := callsWhere(func(c *Call[S]) bool { return c.Then == stored.then && hasLeadUp(c) })
	if len(found) < stored.alike() { // The one that is missing may be the stored call.
		found = nil
	}
	// An earlier call may have been added or removed, which changes both the number and the lead-up.
	// But if some call still has the stored lead-up, then the others ask another question.
	if len(callsWhere(hasLeadUp)) == 0 {
		found = callsWhere(func(c *Call[S]) bool { return c.Then == stored.then && c.hasConditionsOf(stored, m.withCurrentNames) })
	}
	if len(found) == 1 {
		return found[0]
	} else if len(found) > 1 {
		// Any of these does the same today, but a later edit may make them differ. So the call keeps
		// its stored description, and is not stored again as one branch that was picked at random.
		call := *found[0]
		call.Under, call.Context = stored.under, stored.context
		return &call
	}
	if found := callsWhere(func(c *Call[S]) bool { return c.widensConditionsOf(stored, m.withCurrentNames) }); len(found) == 1 {
		if stored.isVersion2() || hasLeadUp(found[0]) {
			return found[0]
		}
	}
	if all := callsWhere(func(*Call[S]) bool { return true }); stored.only && len(all) == 1 && !all[0].isInOtherBranchThan(stored, m.withCurrentNames) {
		return all[0]
	}
	return nil
}

// A normalizer rewrites source so that two spellings of the same thing are equal.
type normalizer func(source string) string

// containsAll reports whether every piece of source in parts is also in whole.
func (normalize normalizer) containsAll(whole, parts []string) bool {
	present := map[string]bool{}
	for _, source := range whole {
		present[normalize(source)] = true
	}
	return !slices.ContainsFunc(parts, func(source string) bool { return !present[normalize(source)] })
}

// hasConditionsOf reports whether the statement c is reached under the same conditions as the
// stored call, once both are normalized: c is inside blocks with the same headings, and needs the same
// conditions to fail. It may need more to fail, since adding a branch leaves the others as they were.
func (c *Call[S]) hasConditionsOf(stored storedCall, normalize normalizer) bool {
	under, _, _ := cutNumber(c.Under)
	storedUnder, _, _ := cutNumber(stored.under)
	return normalize(under) == normalize(storedUnder) && normalize.containsAll(entries(c.Context, "unless "), entries(stored.context, "unless "))
}

// isInPlaceOf reports whether c has the conditions and the number of the stored call, and either
// the same statements before it or the same after it. Neither is needed if it was and is the only call of
// its callee there. Later calls may have been added or removed, unless nothing leads up to the call: then
// a new one may as well be earlier.
func (c *Call[S]) isInPlaceOf(stored storedCall, normalize normalizer) bool {
	sameUnder := normalize(c.Under) == normalize(stored.under)
	switch {
	case stored.isVersion2():
		return sameUnder
	case !c.hasConditionsOf(stored, normalize):
		return false
	case sameUnder:
		isOnly := slices.Contains(c.Context, "only") && slices.Contains(stored.context, "only")
		return isOnly || c.Then == stored.then || c.hasLeadUpOf(stored, normalize)
	}
	_, number, _ := cutNumber(c.Under)
	_, storedNumber, _ := cutNumber(stored.under)
	return number == storedNumber && stored.hasLeadUp() && c.hasLeadUpOf(stored, normalize)
}

// alike returns how many calls had the same statements before and after them as the stored call,
// including itself.
func (stored storedCall) alike() int {
	count, _ := strconv.Atoi(strings.Join(entries(stored.context, "alike "), ""))
	return max(count, 1)
}

// isVersion2 reports whether the call was stored with its headings alone.
func (stored storedCall) isVersion2() bool { return stored.then == "" }

func (stored storedCall) hasLeadUp() bool { return len(entries(stored.context, "after ")) > 0 }

// hasLeadUpOf reports whether the same statements lead up to c as to the stored call.
func (c *Call[S]) hasLeadUpOf(stored storedCall, normalize normalizer) bool {
	return slices.EqualFunc(entries(c.Context, "after "), entries(stored.context, "after "), func(now, before string) bool {
		return normalize(now) == normalize(before)
	})
}

// entries returns the entries of a call's context that start with prefix, without it.
func entries(context []string, prefix string) (found []string) {
	for _, entry := range context {
		if source, ok := strings.CutPrefix(entry, prefix); ok {
			found = append(found, source)
		}
	}
	return found
}

// cutNumber splits "else (call 2 of 3)" into "else " and "2". A call that is not numbered is the first.
func cutNumber(under string) (rest, number string, numbered bool) {
	parts := SplitSource(under, "(call ")
	if len(parts) == 1 {
		return under, "1", false
	}
	return parts[0], firstToken(parts[1]), true
}

// widensConditionsOf reports whether c stands in the branch of a stored call, although alternatives
// were edited. Each heading may have gained some, as from `case says "pay"` to `case says "pay",
// says "bill"`. The conditions that must fail may have gained some or lost some, but not both,
// because that is how inverting a condition looks.
func (c *Call[S]) widensConditionsOf(stored storedCall, normalize normalizer) bool {
	if _, _, numbered := cutNumber(stored.under); numbered { // Numbered calls are told apart by more than conditions.
		return false
	}
	widens := func(heading, storedHeading string) bool {
		keyword, condition, _ := strings.Cut(heading, " ")
		storedCondition, sameKeyword := strings.CutPrefix(storedHeading, keyword+" ")
		if !sameKeyword || keyword != "if" && keyword != "case" {
			return normalize(heading) == normalize(storedHeading)
		}
		// A case's tests and its guard are compared separately.
		return slices.EqualFunc(SplitSource(condition, " if "), SplitSource(storedCondition, " if "), func(now, before string) bool {
			return normalize.containsAll(alternatives(now), alternatives(before))
		})
	}
	failed := func(context []string) (all []string) {
		for _, condition := range entries(context, "unless ") {
			all = append(all, alternatives(condition)...)
		}
		return all
	}
	now, before := failed(c.Context), failed(stored.context)
	return slices.EqualFunc(headings(c.Under), headings(stored.under), widens) &&
		(normalize.containsAll(now, before) || normalize.containsAll(before, now))
}

// isInOtherBranchThan reports whether the headings alone, which are all that version 2 stored, show
// that c stands in another branch than the stored call did: one of them is in an `else` or
// `otherwise` that the other is not in, c needs a condition to fail that held for the stored call,
// or a condition was inverted.
func (c *Call[S]) isInOtherBranchThan(stored storedCall, normalize normalizer) bool {
	isFallback := func(heading string) bool { return heading == "else" || heading == "otherwise" }
	fallbacks := 0
	for _, heading := range headings(c.Under) {
		if isFallback(heading) {
			fallbacks++
		}
	}
	for _, storedHeading := range headings(stored.under) {
		_, condition, _ := strings.Cut(storedHeading, " ")
		inverts := func(heading string) bool { return areOpposite(heading, storedHeading, normalize) }
		if isFallback(storedHeading) {
			fallbacks--
		} else if normalize.containsAll(c.Context, []string{"unless " + condition}) || slices.ContainsFunc(headings(c.Under), inverts) {
			return true
		}
	}
	return fallbacks != 0
}

// areOpposite reports whether two headings differ by an odd number of negations and by nothing else,
// as `if n > 3` and `if n <= 3` do.
func areOpposite(a, b string, normalize normalizer) bool {
	// Each negation becomes a "!" beside the test that it negates.
	markNegations := strings.NewReplacer(" not ", "!", "!=", "!==", "<=", "!>", "<", "!>", ">=", ">", "false", "!true", "(", "", ")", "")
	a, b = markNegations.Replace(a), markNegations.Replace(b)
	unmarked := func(source string) string { return normalize(strings.ReplaceAll(source, "!", " ")) }
	return strings.Count(a+b, "!")%2 == 1 && unmarked(a) == unmarked(b)
}

func headings(under string) []string { return SplitSource(under, " / ") }

// alternatives returns the parts of a condition of which one must hold.
func alternatives(condition string) (parts []string) {
	for _, test := range SplitSource(condition, ",") {
		parts = append(parts, SplitSource(test, " or ")...)
	}
	return parts
}

// withCurrentNames returns source without its spaces, and with each earlier name of a variable or a
// state replaced by its current name. Names in quoted text are left as they are, except in an f-string.
func (m *Machine[S]) withCurrentNames(source string) string {
	var out strings.Builder
	variables := m.script.Plan().Variables
	for previous := ""; source != ""; {
		token := firstToken(source)
		source = source[len(token):]
		if previous == "call" {
			token = m.currentStateName(token)
		} else if previous == "f" && len(token) > 1 && token[0] == '"' {
			token = `"` + m.withCurrentNames(token[1:len(token)-1]) + `"`
		} else if i := slices.IndexFunc(variables, func(v Variable[S]) bool { return slices.Contains(v.Was, token) }); i >= 0 {
			token = variables[i].Name
		}
		if token != " " {
			previous = token
		}
		out.WriteString(token)
	}
	return WithoutSpaces(out.String())
}

func (m *Machine[S]) currentStateName(name string) string {
	if state := m.script.State(name); state != nil {
		return state.Name
	}
	return name
}
