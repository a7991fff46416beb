//go:build !purego && gc && (amd64 || arm64)

package matching

// useVector tells the kernels in assembly whether they may run. If it is false, each jumps to its
// portable version in Go. Testing it in the assembly leaves generated code with a single direct
// call.
var useVector = cpuHasVector()

//go:noescape
func scanForward(s string, from int, set *ByteSet, seek uint32) int

//go:noescape
func scanBackward(s string, from, to int, set *ByteSet) int

//go:noescape
func nextBytes(f *Bytes, s string, from int) (base int, mask uint64)

//go:noescape
func nextSets(f *Sets, s string, from int) (base int, mask uint64)

//go:noescape
func nextTeddy(f *Teddy, s string, from int) (base int, mask uint64)

//go:noescape
func nextRun(f *Run, s string, from int) (base int, mask uint64)

//go:noescape
func findCandidates(t *GramTable, s string, size int, candidates []uint64) (nonZero uint64, isASCII bool)

//go:noescape
func countNewlines(s string) int
