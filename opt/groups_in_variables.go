package opt

import "github.com/rulegen/rulegen/hir/match"

// keepGroupsInVariables has a few groups wait in variables until the match is
// certain. Many would only be copied twice, and a part could not reach them.
func keepGroupsInVariables(r *match.Routine) {
	const fewGroups = 8
	r.GroupsInVariables = r.Groups <= fewGroups && !r.Body.Any(func(op match.Op) bool {
		part, ok := op.(*match.Part)
		return ok && part.FirstGroup > 0
	})
}
