//go:build hyperscan

package main

/*
#cgo LDFLAGS: -lhs
#include <hs/hs.h>

static int add_one(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *total) {
	*(long *)total += 1;
	return 0;
}

static long scan_all(hs_database_t *database, hs_scratch_t *scratch, const char *text, unsigned *sizes, long texts) {
	long total = 0;
	for (long i = 0; i < texts; text += sizes[i++])
		hs_scan(database, text, sizes[i], 0, scratch, add_one, &total);
	return total;
}
*/
import "C"

import (
	"errors"
	"strings"
)

func init() { peer = compileHyperscan }

// compileHyperscan asks for one report of each pattern, and loops in C, so the figures leave out
// the cgo call that a Go program would make for each text. What it allocates lasts until exit.
func compileHyperscan(patterns []string) (job, error) {
	var sources []*C.char
	var flags, numbers []C.uint
	for i, pattern := range patterns {
		sources, flags, numbers = append(sources, C.CString(pattern)), append(flags, C.HS_FLAG_SINGLEMATCH), append(numbers, C.uint(i))
	}
	var database *C.hs_database_t
	var problem *C.hs_compile_error_t
	if C.hs_compile_multi(&sources[0], &flags[0], &numbers[0], C.uint(len(sources)), C.HS_MODE_BLOCK, nil, &database, &problem) != C.HS_SUCCESS {
		return nil, errors.New(C.GoString(problem.message))
	}
	var scratch *C.hs_scratch_t
	if C.hs_alloc_scratch(database, &scratch) != C.HS_SUCCESS {
		return nil, errors.New("no memory for Hyperscan's scratch")
	}
	return func(texts []string) func() int {
		joined, sizes := C.CString(strings.Join(texts, "")), make([]C.uint, len(texts))
		for i, text := range texts {
			sizes[i] = C.uint(len(text))
		}
		return func() int { return int(C.scan_all(database, scratch, joined, &sizes[0], C.long(len(sizes)))) }
	}, nil
}
