package opt

import "github.com/rulegen/rulegen/hir"

// generalPath returns the statements that compute the first variable of body[0] by the exact
// operation that body[0] defines it with. They go in the branch that runs when a fast path does not
// apply. If the operation can fail, they include its guard, body[1]. consumed is the number of
// statements of body that they replace.
func generalPath(body []hir.Stmt) (path []hir.Stmt, consumed int) {
	define := body[0].(*hir.Define)
	result := define.Vars[0]
	if !hir.AwaitsGuard(body[:1]) {
		return []hir.Stmt{hir.Set(result, define.Value)}, 1
	}
	general := &hir.Var{Name: "general", Type: result.Type}
	return []hir.Stmt{&hir.Define{Vars: []*hir.Var{general, define.Vars[1]}, Value: define.Value}, body[1], hir.Set(result, general)}, 2
}

// explained returns body with a remark at its start.
func explained(remark string, body ...hir.Stmt) []hir.Stmt {
	return append([]hir.Stmt{&hir.Comment{Text: remark, Remark: true}}, body...)
}
