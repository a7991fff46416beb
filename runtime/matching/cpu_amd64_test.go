//go:build !purego && gc

package matching

import (
	"math/rand/v2"
	"testing"
)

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

func TestKernelsWithoutAVX512(t *testing.T) {
	if !useWide {
		t.Skip("the other tests have run without it")
	}
	for _, feature := range []string{"all", "avx2", "avx512f", "avx512bw", "avx512vl"} {
		t.Setenv("GODEBUG", "cpu."+feature+"=off")
		if cpuHasWideVector() {
			t.Errorf("cpu.%s=off leaves AVX-512 on", feature)
		}
	}
	useWide = false
	defer func() { useWide = true }()
	r := rand.New(rand.NewPCG(4, 4))
	for length := range longestKernelText {
		for range 4 {
			checkKernels(t, r, make([]byte, length), []int{0, r.IntN(length + 1)})
		}
	}
}
