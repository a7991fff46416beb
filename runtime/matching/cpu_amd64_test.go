//go:build !purego && gc

package matching

import "testing"

func TestKernelsObeyGODEBUG(t *testing.T) {
	t.Setenv("GODEBUG", "")
	if !cpuHasVector() {
		t.Skip("this CPU has nothing to switch off")
	}
	for godebug, want := range map[string]bool{
		"cpu.avx2=off":                false,
		"cpu.avx=off":                 false,
		"cpu.bmi2=off":                false,
		"cpu.all=off":                 false,
		"cpu.all=off,cpu.avx2=on":     false,
		"panicnil=1,cpu.avx2=off":     false,
		"cpu.avx2=off,cpu.avx2=maybe": false,
		"cpu.avx2=off,cpu.all=on":     true,
		"cpu.aes=off,avx2=off":        true,
	} {
		t.Setenv("GODEBUG", godebug)
		if got := cpuHasVector(); got != want {
			t.Errorf("GODEBUG=%s: vector kernels = %t, want %t", godebug, got, want)
		}
	}
}
