package rulegen

import (
	"math"
	"sync/atomic"
	"time"
)

// maxOffset is the furthest from UTC, in minutes, that RFC 3339 can write.
const maxOffset = 23*60 + 59

var zones [2*maxOffset + 1]atomic.Pointer[time.Location]

// Zone returns the fixed zone that is the given number of minutes east of UTC. It caches each zone,
// because time.FixedZone allocates on every call for an offset such as +05:30.
func Zone(minutes int) *time.Location {
	made := &zones[maxOffset+minutes]
	if made.Load() == nil {
		made.CompareAndSwap(nil, time.FixedZone("", minutes*60))
	}
	return made.Load()
}

// TimeAdd returns t + d, and false if the result is out of the range of time.Time.
func TimeAdd(t time.Time, d time.Duration) (time.Time, bool) {
	later := t.Add(d)
	// Add clamps its result without saying so. Check that the time really moved by d.
	carry := later.Unix() - t.Unix() - int64(d/time.Second)
	return later, carry*int64(time.Second)+int64(later.Nanosecond()-t.Nanosecond()) == int64(d%time.Second) && -1 <= carry && carry <= 1
}

// TimeSub returns t - d, and false if the result is out of the range of time.Time.
func TimeSub(t time.Time, d time.Duration) (time.Time, bool) {
	if d == math.MinInt64 { // -d would overflow
		almost, ok := TimeAdd(t, math.MaxInt64)
		later, fits := TimeAdd(almost, 1)
		return later, ok && fits
	}
	return TimeAdd(t, -d)
}

// TimeBetween returns t - u, and false if that is out of the range of time.Duration.
func TimeBetween(t, u time.Time) (time.Duration, bool) {
	d := t.Sub(u)
	return d, d != math.MaxInt64 && d != math.MinInt64 || u.Add(d).Equal(t) // Sub clamps its result
}

// Earlier returns the earlier of two times, or a where they are the same instant.
func Earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// Later returns the later of two times, or a where they are the same instant.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// TimeKey returns a text that is the same for two times exactly if they are the same instant.
func TimeKey(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
