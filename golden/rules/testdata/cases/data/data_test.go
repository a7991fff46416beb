package data

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCallersCannotChangeAConst(t *testing.T) {
	snapshot := func() string {
		return string(must(json.Marshal([]any{must(AllPlans()), must(PlanNamed("free")), must(Pointed()), must(AllZones()), must(Most()), must(Extras())})))
	}
	before := snapshot()
	plans := append(must(AllPlans()), must(PlanNamed("free")), must(PlanNamed("other")), must(Wrapped()).Free)
	for _, plan := range append(plans, must(Dearer(plans[0].Fee))...) {
		plan.Tags[0] = "changed"
		if plan.Cap != nil {
			*plan.Cap = -1
		}
	}
	must(AllPlans())[0].Name = "changed"
	must(Pointed()).Name = "changed"
	must(AllZones())["DE"] = -1
	must(Most()).Most.SetInt64(1)
	must(Extras())["list"].([]any)[0] = -1
	if after := snapshot(); after != before {
		t.Errorf("before: %s\nafter:  %s", before, after)
	}
}

func TestExplainNamesCellsAndAgreeingRules(t *testing.T) {
	if _, fired, _ := ExplainFee(800, "far"); fmt.Sprint(fired) != "[{D5 fees.csv 5}]" {
		t.Errorf("a grid: %v", fired)
	}
	if _, fired, _ := ExplainVerdict(900, 4, 0); len(fired) != 2 || fired[0].Rule != "debt" || fired[1].Rule != "misses" {
		t.Errorf("any: %v", fired)
	}
	if _, err := Verdict(0, 6, 7); err == nil || !strings.Contains(err.Error(), `rule "limit": rules that hold together must agree, but rule "misses"`) {
		t.Errorf("a disagreement: %v", err)
	}
}
