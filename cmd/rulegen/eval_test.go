package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEvalFindsACacheOnANewMachineAndInAnyModule(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("go.mod", []byte("module future\n\ngo 1.999\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	want := filepath.Join(t.TempDir(), "cache")
	t.Setenv("GOCACHE", want)
	t.Setenv("GOTOOLCHAIN", "auto")
	t.Setenv("GOPROXY", "off")
	got, err := buildCache()
	if _, missing := os.Stat(want); got != want || err != nil || missing != nil {
		t.Errorf("got %q, %v; %v", got, err, missing)
	}
}
