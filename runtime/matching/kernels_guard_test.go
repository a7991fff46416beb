//go:build linux || darwin

package matching

import (
	"math/rand/v2"
	"os"
	"runtime/debug"
	"syscall"
	"testing"
)

func TestKernelsStayInsideTheString(t *testing.T) {
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Munmap(pages)
	page := pages[size : 2*size]
	if err := syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	r := rand.New(rand.NewPCG(4, 4))
	for length := range longestKernelText {
		starts := []int{0, min(1, length), r.IntN(length + 1), max(length-1, 0), length}
		for range 4 {
			checkKernels(t, r, page[:length], starts)
			checkKernels(t, r, page[size-length:], starts)
		}
	}
	checkKernels(t, r, page, []int{0, size})
	for length := FactorSize; length <= windowSize+100; length += 1 + length/128*31 {
		checkCandidates(t, r, page[:length])
		checkCandidates(t, r, page[size-length:])
	}
	checkKernels(t, r, nil, []int{0})
}
