//go:build !purego && gc && (amd64 || arm64)

package matching

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"testing"
)

var expectVector = flag.String("vector", "", "whether this CPU should run the vector kernels: true or false")

// TestKernelsDetectTheCPU keeps a run under an emulator from passing by testing
// the wrong kernels.
func TestKernelsDetectTheCPU(t *testing.T) {
	if *expectVector == "" {
		t.Skip("needs -vector")
	}
	if got := strconv.FormatBool(useVector); got != *expectVector {
		t.Errorf("useVector = %s, want %s", got, *expectVector)
	}
}

func TestKernelsForcedOff(t *testing.T) {
	defer func(was bool) { useVector = was }(useVector)
	useVector = false
	r := rand.New(rand.NewPCG(5, 5))
	for length := range longestKernelText {
		checkKernels(t, r, make([]byte, length), []int{0, r.IntN(length + 1)})
	}
}
