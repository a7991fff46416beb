//go:build purego || !gc || !(amd64 || arm64)

package matching

// useVector says whether the kernels run in assembly, which this build has none of.
const useVector = false

func scanForward(s string, from int, set *ByteSet, seek uint32) int {
	return scanForwardPortable(s, from, set, seek)
}

func scanBackward(s string, from, to int, set *ByteSet) int {
	return scanBackwardPortable(s, from, to, set)
}

func nextBytes(f *Bytes, s string, from int) (int, uint64) { return nextBytesPortable(f, s, from) }
func nextSets(f *Sets, s string, from int) (int, uint64)   { return nextSetsPortable(f, s, from) }
func nextTeddy(f *Teddy, s string, from int) (int, uint64) { return nextTeddyPortable(f, s, from) }
func nextRun(f *Run, s string, from int) (int, uint64)     { return nextRunPortable(f, s, from) }

// locate always returns false in a build without assembly, so the caller of [Locate] matches in
// another way. Finding the sets' characters in s byte by byte would cost more than a bit-parallel
// match saves.
func locate(s, sets string, masks *PositionMask) bool { return false }

// locateInLine always returns false, for the same reason as locate.
func locateInLine(s, sets string, masks *LineMask) bool { return false }

func findCandidates(t *GramTable, s string, size int, candidates []uint64) (nonZero uint64, isASCII bool) {
	return findCandidatesPortable(t, s, size, candidates)
}

func countNewlines(s string) int { return countNewlinesPortable(s) }
