//go:build purego || !gc || !(amd64 || arm64)

package matching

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

// Byte by byte, locating would cost more than it saves.
func locate(s, classes string, members *Places) bool { return false }

func raiseAlarms(w *Windows, batch string, before uint64, alarms *[alarmBatch]uint64) (raised, after uint64) {
	return raiseAlarmsPortable(w, batch, before, alarms)
}
