package codegen

import "testing"

func TestAModuleWithoutADotIsNotTheStandardLibrary(t *testing.T) {
	const head, tail = "//go:build go1.24\n\npackage p\n\nimport (\n", ")\n\nvar (\n\tx int\n)\n"
	const own, slices, time = "\trulegen \"shop/internal/rulegen\"\n", "\t\"slices\"\n", "\t_ \"time/tzdata\"\n"
	got := groupImports([]byte(head+own+slices+time+tail), "p", "shop/p")
	if want := head + slices + time + "\n" + own + tail; string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
