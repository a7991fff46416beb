//go:build !purego && gc

package matching

import (
	"os"
	"strings"
)

// cpuHasVector reports whether the CPU has every instruction that the kernels
// use, the operating system saves the 256-bit registers, and GODEBUG allows them.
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
		structured&avx2AndBMI == avx2AndBMI && extended&lzcnt != 0 &&
		cpuAllows(os.Getenv("GODEBUG"), "avx", "avx2", "bmi1", "bmi2")
}

// useWide tells the kernels in assembly whether they may use AVX-512.
var useWide = cpuHasWideVector()

// cpuHasWideVector is like cpuHasVector, for AVX-512. Requiring VBMI also rules out the first
// processors with AVX-512, which lower their clock speed to run it.
func cpuHasWideVector() bool {
	const (
		foundationAndBW = 1<<16 | 1<<30      // leaf 7, EBX
		vbmi            = 1 << 1             // leaf 7, ECX
		masksAndZMM     = 1<<5 | 1<<6 | 1<<7 // XCR0
	)
	if !cpuHasVector() {
		return false
	}
	_, structured, more := cpuid(7)
	return structured&foundationAndBW == foundationAndBW && more&vbmi != 0 && savedRegisters()&masksAndZMM == masksAndZMM &&
		cpuAllows(os.Getenv("GODEBUG"), "avx512f", "avx512cd", "avx512bw", "avx512dq", "avx512vl")
}

// cpuAllows reads godebug as Go's runtime does: a feature is off if the last
// setting for it, or for cpu.all, says so.
func cpuAllows(godebug string, features ...string) bool {
	for _, feature := range features {
		allowed := true
		for _, setting := range strings.Split(godebug, ",") {
			name, value, _ := strings.Cut(setting, "=")
			if (name == "cpu.all" || name == "cpu."+feature) && (value == "on" || value == "off") {
				allowed = value == "on"
			}
		}
		if !allowed {
			return false
		}
	}
	return true
}

func cpuid(leaf uint32) (eax, ebx, ecx uint32)

// savedRegisters reads XCR0. It faults on a CPU that does not report OSXSAVE.
func savedRegisters() uint32

//go:noescape
func locate(s, sets string, masks *PositionMask) bool

//go:noescape
func locateInLine(s, sets string, masks *LineMask) bool
