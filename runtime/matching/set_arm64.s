//go:build !purego && gc

#include "textflag.h"

// NEON has no gather, so this is the portable code.
//
// func findCandidates(w *Factors, batch string, before uint64, candidates *[candidateBatch]uint64) (nonZero, after uint64)
TEXT ·findCandidates(SB), NOSPLIT, $0-56
	JMP ·findCandidatesPortable(SB)
