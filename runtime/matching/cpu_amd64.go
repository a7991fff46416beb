//go:build !purego && gc

package matching

// cpuHasVector reports whether the CPU has every instruction that the kernels
// use, and the operating system saves the 256-bit registers.
func cpuHasVector() bool {
	const (
		osxsaveAndAVX = 1<<27 | 1<<28      // leaf 1, ECX
		avx2AndBMI    = 1<<3 | 1<<5 | 1<<8 // leaf 7, EBX
		lzcnt         = 1 << 5             // leaf 0x80000001, ECX
		xmmAndYMM     = 1<<1 | 1<<2        // XCR0
	)
	if lastLeaf, _, _ := cpuid(0); lastLeaf < 7 {
		return false
	}
	_, _, basic := cpuid(1)
	_, structured, _ := cpuid(7)
	_, _, extended := cpuid(0x80000001)
	return basic&osxsaveAndAVX == osxsaveAndAVX && savedRegisters()&xmmAndYMM == xmmAndYMM &&
		structured&avx2AndBMI == avx2AndBMI && extended&lzcnt != 0
}

func cpuid(leaf uint32) (eax, ebx, ecx uint32)

// savedRegisters reads XCR0. It faults on a CPU that does not report OSXSAVE.
func savedRegisters() uint32
