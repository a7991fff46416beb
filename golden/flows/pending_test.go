package flows

import (
	"cmp"
	"fmt"
	"go/constant"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower"
	"github.com/rulegen/rulegen/runtime/flow"
)

// A standIn takes the place of a draft's generated script, so that no Go needs to be built. It has
// the draft's calls of ask, as lowering describes them. It starts by making one of them, and on
// resuming a call it says the index of that call.
type standIn struct {
	calls []flow.Call[standIn]
	sites []site // of each call
	first int32  // the index of the call to make
}

func (s standIn) Plan() *flow.Plan[standIn] { return &flow.Plan[standIn]{Name: "F", Calls: s.calls} }
func (standIn) Variables(*standIn) any      { return &struct{}{} }

func (standIn) State(name string) *flow.State[standIn] {
	return &flow.State[standIn]{
		Name: name,
		Enter: func(s *standIn, step *flow.Step) (flow.Next, error) {
			if name == "main" {
				return step.Call(s.first), nil
			}
			return flow.Listen, nil
		},
		Cases: func(*standIn, *flow.Step) (flow.Next, error) { return flow.Return, nil },
	}
}

func fieldOf(literal hir.Expr, name string) hir.Expr {
	for _, elem := range literal.(*hir.Composite).Elems {
		if elem.Field == name {
			return elem.Value
		}
	}
	return &hir.Composite{} // A list that is left out is empty.
}

func textOf(e hir.Expr) string { return constant.StringVal(e.(*hir.Const).Value) }

var marker = regexp.MustCompile(`site (\d+)`)

// markReplies makes each reply say "site" and its index in the order of the source. It leaves the
// source text as it is, so the descriptions of the calls do not change.
func markReplies(f *ir.Flow) {
	var replies []*ir.Say
	f.Walk(func(s ir.Stmt) {
		if say, ok := s.(*ir.Say); ok && strings.Contains(say.Source(), "Reply") {
			replies = append(replies, say)
		}
	})
	slices.SortFunc(replies, func(a, b *ir.Say) int { return cmp.Compare(a.Pos.Start, b.Pos.Start) })
	for i, say := range replies {
		say.Value = &ir.Const{Node: ir.Node{Typ: ir.String}, Value: constant.MakeString(fmt.Sprint("site ", i))}
	}
}

func standInFor(t *testing.T, d draft) (s standIn) {
	file, problems := syntax.Parse(diag.NewSource("f.rules", []byte(d.source())))
	if problems.HasErrors() {
		t.Fatalf("%s\n%s", problems, d.source())
	}
	program, problems := check.Package(load.Standalone("p", file))
	if problems.HasErrors() {
		t.Fatalf("%s\n%s", problems, d.source())
	}
	markReplies(program.Files[0].Decls[0].(*ir.Flow))
	sites, code := d.root.sites(""), lower.Program(program, ir.Switches{}).Code()[0]
	plan := code.Tables[slices.IndexFunc(code.Tables, func(table *hir.Table) bool { return table.Name.Name == "fPlan" })]
	for _, elem := range fieldOf(plan.Value, "Calls").(*hir.Composite).Elems {
		text := func(field string) string { return textOf(fieldOf(elem.Value, field)) }
		if text("Callee") != "ask" {
			continue
		}
		call := flow.Call[standIn]{In: text("In"), Callee: "ask", Under: text("Under"), Then: text("Then")}
		for _, entry := range fieldOf(elem.Value, "Context").(*hir.Composite).Elems {
			call.Context = append(call.Context, textOf(entry.Value))
		}
		// The method that resumes a call starts with the reply.
		resume := slices.IndexFunc(code.Funcs, func(f *hir.Func) bool { return f.Name.Name == fieldOf(elem.Value, "Resume").(*hir.Select).Name })
		site, _ := strconv.Atoi(marker.FindStringSubmatch((&hir.Code{Funcs: code.Funcs[resume : resume+1]}).String())[1])
		index := strconv.Itoa(len(s.calls))
		call.Resume = func(_ *standIn, step *flow.Step) (flow.Next, error) {
			step.Say(index)
			return flow.End, nil
		}
		s.calls, s.sites = append(s.calls, call), append(s.sites, sites[site])
	}
	return s
}

// checkRestoring stores before at its call with the given index, and restores it into after.
func checkRestoring(before, after standIn, index int, mayRefuse bool) error {
	before.first = int32(index)
	stored, restored, pending := flow.New(before), flow.New(after), before.sites[index]
	if _, err := stored.Start(time.Time{}); err != nil {
		return err
	}
	data, err := stored.Marshal()
	if err != nil {
		return err
	}
	if err := restored.Unmarshal(data); err != nil {
		isGone := !slices.ContainsFunc(after.sites, func(s site) bool { return s.number == pending.number })
		if (mayRefuse || isGone) && strings.Contains(err.Error(), "the call of ask in main") {
			return nil
		}
		return fmt.Errorf("question %d was refused: %w", pending.prompt, err)
	}
	said, err := restored.Hear(time.Time{}, "yes")
	if err != nil {
		return err
	}
	resumed, _ := strconv.Atoi(said[0])
	// To replace a state's only question looks the same as to reword it and its reply.
	replacesOnly := len(before.sites) == 1 && len(after.sites) == 1 && after.sites[0].conditions == pending.conditions
	if !replacesOnly && !after.sites[resumed].mayStandFor(pending) {
		return fmt.Errorf("question %d went on after question %d", pending.prompt, after.sites[resumed].prompt)
	}
	return nil
}

// After one or two random edits, a pending call must go on after the same call or be refused. It
// may not be refused if there was no edit, or a single one that docs/flows.md allows.
func TestPendingCallsSurviveRandomEdits(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(*seed, 0))
	for range 150 * *scale {
		original := newDraft(r)
		before := standInFor(t, original)
		try := func(edited draft, mayRefuse bool) {
			after := standInFor(t, edited)
			for i := range before.calls {
				if err := checkRestoring(before, after, i, mayRefuse); err != nil {
					t.Fatalf("%v\nbefore:\n%s\nafter:\n%s", err, original.root.source(), edited.root.source())
				}
			}
		}
		try(original, false)
		for range 4 {
			once, allowed := original.edited()
			try(once, !allowed || once.elseIfs() != original.elseIfs())
			twice, _ := once.edited()
			try(twice, true)
		}
	}
}
