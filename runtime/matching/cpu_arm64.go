//go:build !purego && gc

package matching

// cpuHasVector is always true: Go's own runtime needs NEON on arm64.
func cpuHasVector() bool { return true }

// locate always returns false on arm64, which has no assembly for [Locate], so the caller matches
// in another way. Finding the sets' characters in s byte by byte would cost more than a
// bit-parallel match saves.
func locate(s, sets string, masks *PositionMask) bool { return false }

// locateInLine always returns false, for the same reason as locate.
func locateInLine(s, sets string, masks *LineMask) bool { return false }
