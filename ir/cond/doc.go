// Package cond turns the conditions of a rule set into sets of values, which can be intersected and
// compared. The rule index uses it to skip rules, and the frontend to find dead rules, gaps and
// overlaps.
//
// # An example
//
//	"small":  when o.Country in ["DE", "AT"] and o.Cents < 5000 then …
//	"member": when o.Cents >= 9000 or o.Customer.Member then …
//
// Each expression that is compared with constants becomes a [Fact]: here o.Country and o.Cents. Any
// other test, such as o.Customer.Member, becomes a boolean fact. A [Test] confines one fact to a
// [valueset.Set], and a [Box] is a conjunction of tests. A condition is then a union of boxes, that
// is, a formula in disjunctive normal form:
//
//	"small":  {o.Country: AT, DE; o.Cents: up to 4999}
//	"member": {o.Cents: from 9000} or {o.Customer.Member: true}
//
// The box of "small" does not intersect the first box of "member", but it does intersect the
// second, so the two rules may overlap. A [Search] then confirms the overlap with concrete inputs.
//
// # Side effects
//
// Boxes describe only the logic, as if every fact had a value. But "member" fails if o.Cents is
// below 9000 and o.Customer is nil, and the index must not skip a rule that would fail. So each
// test also has guards: conditions under which evaluating it has no side effect. Here the guard is
// o.Customer != nil. An [Outcome] lists the inputs that break a guard as further boxes:
//
//	"member" has a side effect: {o.Cents: up to 8999; o.Customer == nil: true}
//
// # Go calls
//
// A Go call may change the facts in the middle of an evaluation. [Timeline] and [Snapshot] are two
// ways to allow for that: the first suits proofs, and the second suits the index.
package cond
