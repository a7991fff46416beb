//go:build !purego && gc

#include "textflag.h"

// NEON has no gather, so this is the portable code.
//
// func raiseAlarms(w *Windows, batch string, before uint64, alarms *[alarmBatch]uint64) (raised, after uint64)
TEXT ·raiseAlarms(SB), NOSPLIT, $0-56
	JMP ·raiseAlarmsPortable(SB)
