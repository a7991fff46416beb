//go:build !purego && gc

package matching

// cpuHasVector is always true: Go's own runtime needs NEON on arm64.
func cpuHasVector() bool { return true }

// Byte by byte, locating would cost more than it saves.
func locate(s, sets string, members *PositionMask) bool { return false }
