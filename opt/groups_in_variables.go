package opt

import "github.com/rulegen/rulegen/hir/match"

// keepGroupsInVariables makes a routine with few groups hold them in local variables until the
// match is certain, which is faster than writing to the caller's slice. Many groups would not fit
// in registers, and would only be copied twice. Groups inside a part must stay in the slice, as
// another function cannot reach the variables.
func keepGroupsInVariables(r *match.Routine) {
	const fewGroups = 16
	r.GroupsInVariables = r.Groups <= fewGroups && !r.Body.Any(func(op match.Op) bool {
		part, ok := op.(*match.Part)
		return ok && part.FirstGroup > 0
	})
}
