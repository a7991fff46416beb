//go:build !purego && gc

#include "textflag.h"

// On arm64 this kernel is the portable code.
//
// func findCandidates(t *GramTable, s string, size int, candidates []uint64) (nonZero uint64, isASCII bool)
TEXT ·findCandidates(SB), NOSPLIT, $0-65
	JMP ·findCandidatesPortable(SB)

// On arm64 this kernel is the portable code, as strings.Count uses NEON already.
//
// func countNewlines(s string) int
TEXT ·countNewlines(SB), NOSPLIT, $0-24
	JMP ·countNewlinesPortable(SB)
