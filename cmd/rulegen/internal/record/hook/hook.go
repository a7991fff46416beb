//go:build go1.24

package regexp

import (
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"time"
)

// This file takes the place of the drop-in package's hook.go in a recording build. It appends lines
// to a log that all processes of the recording share:
//
//	pattern ID QUOTED                              a process has met a pattern
//	time ID KNOWN SEARCHES TOTAL LONGEST COMPILE   what the pattern took since its last line
//
// ID is a hash of the pattern, or 0 for all patterns past the limits. Times are in nanoseconds.
//
// A process gets no warning of os.Exit or a kill, so it writes as it goes: whenever a pattern's
// unwritten time passes a sixteenth of its written time. So at most a sixteenth is lost, and the
// number of lines grows with the logarithm of the time.

const recording = true

// recorder holds the state of the recording in this process.
var recorder struct {
	tallies sync.Map // from the text of a pattern to its *patternTally

	mutex           sync.Mutex // guards the fields below, and adding to tallies
	patterns, bytes int        // how much tallies holds
	pastLimits      patternTally
}

// A patternTally adds up the time that one pattern takes in this process.
type patternTally struct {
	id    uint64
	known bool

	mutex                     sync.Mutex
	searches                  int64 // this field and the three times count what is not yet in the log
	total, longest, compiling time.Duration
	written                   time.Duration
}

// patternTallyOf returns the tally for the pattern of re, and logs the pattern if it is new.
func patternTallyOf(re *Regexp) *patternTally {
	pattern := re.String()
	if tally, ok := recorder.tallies.Load(pattern); ok {
		return tally.(*patternTally)
	}
	recorder.mutex.Lock()
	defer recorder.mutex.Unlock()
	if tally, ok := recorder.tallies.Load(pattern); ok {
		return tally.(*patternTally)
	}
	if !re.isKnown() {
		if recorder.patterns >= recordingMaxPatterns || recorder.bytes+len(pattern) > recordingMaxBytes {
			return &recorder.pastLimits
		}
		recorder.patterns++
		recorder.bytes += len(pattern)
	}
	hash := fnv.New64a()
	io.WriteString(hash, pattern)
	tally := &patternTally{id: hash.Sum64() | 1, known: re.isKnown()}
	appendToRecording("pattern %d %q\n", tally.id, pattern)
	recorder.tallies.Store(string([]byte(pattern)), tally) // a copy, since the pattern may share a buffer that is reused
	return tally
}

// add counts some searches and their time, or the time of compiling.
func (t *patternTally) add(searches int64, searching, compiling time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.searches += searches
	t.total += searching
	t.longest = max(t.longest, searching)
	t.compiling += compiling
	if unwritten := t.total + t.compiling; t.written == 0 && unwritten > 0 || unwritten > max(t.written/16, time.Microsecond) {
		appendToRecording("time %d %t %d %d %d %d\n", t.id, t.known, t.searches, t.total, t.longest, t.compiling)
		t.written += unwritten
		t.searches, t.total, t.longest, t.compiling = 0, 0, 0, 0
	}
}

// recordingFile returns the open log, or nil if the recording is over: a program that was built for
// a recording may be run again later.
var recordingFile = sync.OnceValue(func() *os.File {
	file, _ := os.OpenFile(recordingLog, os.O_WRONLY|os.O_APPEND, 0)
	return file
})

// recordingStopped is set once the log is full or cannot be written.
var recordingStopped atomic.Bool

// appendToRecording adds a line to the log in one write, so that the lines of processes do not mix.
func appendToRecording(format string, args ...any) {
	if recordingStopped.Load() {
		return
	}
	size, err := recordingFile().Seek(0, io.SeekEnd)
	if err == nil && size < recordingMaxLog {
		_, err = fmt.Fprintf(recordingFile(), format, args...)
	}
	if err != nil || size >= recordingMaxLog {
		recordingStopped.Store(true)
	}
}

// recordCompile logs the pattern of re. For an unknown pattern it also counts the time of compiling,
// which it measures by compiling again.
func recordCompile(re *Regexp) {
	tally := patternTallyOf(re)
	if !re.isKnown() {
		start := time.Now()
		regexp.MustCompile(re.String())
		tally.add(0, 0, time.Since(start))
	}
}

// recordingClockCost returns the time that a timer measures around no work. A search on generated
// code can take less than that, so it is taken off each measurement.
var recordingClockCost = sync.OnceValue(func() time.Duration {
	least := time.Hour
	for range 100 {
		least = min(least, time.Since(time.Now()))
	}
	return least
})

// A timer measures one call of a method that searches.
type timer struct {
	tally *patternTally // nil if the call is not measured
	start time.Time
}

// startTimer is called as a method of re begins to search. Leftmost-longest searches are not
// measured, since they run on Go's regexp even for a known pattern.
func startTimer(re *Regexp, _ int) timer {
	if re.longest {
		return timer{}
	}
	return timer{patternTallyOf(re), time.Now()}
}

// stop is called as the method returns.
func (t timer) stop() {
	if t.tally != nil {
		t.tally.add(1, max(time.Since(t.start)-recordingClockCost(), 1), 0)
	}
}
