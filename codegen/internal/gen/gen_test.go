package gen

import (
	"fmt"
	"testing"
)

func TestNumberingTakesFewTries(t *testing.T) {
	taken, tries := map[string]bool{"list": true}, 0
	const names = 2000
	for n := 2; n < names; n++ {
		name := numbered("list", "_", func(s string) bool { tries++; return taken[s] })
		if want := fmt.Sprint("list_", n); name != want {
			t.Fatalf("got %s, want %s", name, want)
		}
		taken[name] = true
	}
	if tries > 25*names {
		t.Errorf("%d names took %d tries", names, tries)
	}
}

func TestNumberingSkipsNamesOutOfRow(t *testing.T) {
	for set := range 1 << 10 {
		taken := map[string]bool{"x": true}
		for n := range 10 {
			taken[fmt.Sprint("x", n+2)] = set>>n&1 == 1
		}
		if name := numbered("x", "", func(s string) bool { return taken[s] }); taken[name] {
			t.Fatalf("%s is taken in %v", name, taken)
		}
	}
}
