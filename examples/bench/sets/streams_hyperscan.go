//go:build hyperscan

package main

/*
#cgo LDFLAGS: -lhs
#include <string.h>
#include <hs/hs.h>

static int count_match(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *total) {
	*(long *)total += 1;
	return 0;
}

static long scan_stream(hs_database_t *database, hs_scratch_t *scratch, const char *text, long size, char *buffer, long block) {
	long total = 0;
	hs_stream_t *stream;
	hs_open_stream(database, 0, &stream);
	for (long at = 0; at < size; at += block) {
		long length = size - at < block ? size - at : block;
		memcpy(buffer, text + at, length);
		hs_scan_stream(stream, buffer, length, 0, scratch, count_match, &total);
	}
	hs_close_stream(stream, scratch, count_match, &total);
	return total;
}
*/
import "C"

import "errors"

// streamBlock is the size of the pieces that Hyperscan gets, the same as MatchesReader reads.
const streamBlock = 64 << 10

func init() { streamPeer = compileHyperscanStream }

// compileHyperscanStream asks only where matches end, which is Hyperscan's fastest way. Each block is
// copied to a buffer first, as a read would do. What it allocates lasts until exit.
func compileHyperscanStream(patterns []string) (job, error) {
	var sources []*C.char
	var flags, numbers []C.uint
	for i, pattern := range patterns {
		sources, flags, numbers = append(sources, C.CString(pattern)), append(flags, 0), append(numbers, C.uint(i))
	}
	var database *C.hs_database_t
	var problem *C.hs_compile_error_t
	if C.hs_compile_multi(&sources[0], &flags[0], &numbers[0], C.uint(len(sources)), C.HS_MODE_STREAM, nil, &database, &problem) != C.HS_SUCCESS {
		return nil, errors.New(C.GoString(problem.message))
	}
	var scratch *C.hs_scratch_t
	if C.hs_alloc_scratch(database, &scratch) != C.HS_SUCCESS {
		return nil, errors.New("no memory for Hyperscan's scratch")
	}
	return func(texts []string) func() int {
		text, buffer := C.CString(texts[0]), (*C.char)(C.malloc(streamBlock))
		return func() int {
			return int(C.scan_stream(database, scratch, text, C.long(len(texts[0])), buffer, streamBlock))
		}
	}, nil
}
