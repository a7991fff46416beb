//go:build pcre2

package main

/*
#cgo LDFLAGS: -lpcre2-8
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// No workload matches the empty string, so a search resumes at the match's end.
static long count_matches(pcre2_code *code, pcre2_match_data *data, PCRE2_SPTR text, long size) {
	PCRE2_SIZE *spans = pcre2_get_ovector_pointer(data);
	long count = 0;
	for (PCRE2_SIZE from = 0; pcre2_jit_match(code, text, size, from, 0, data, NULL) > 0; from = spans[1])
		count++;
	return count;
}

static long match_lines(pcre2_code *code, pcre2_match_data *data, PCRE2_SPTR line, long *sizes, long lines, _Bool sum_groups) {
	PCRE2_SIZE *spans = pcre2_get_ovector_pointer(data);
	long total = 0;
	for (long i = 0; i < lines; line += sizes[i++]) {
		int groups = pcre2_jit_match(code, line, sizes[i], 0, 0, data, NULL);
		if (!sum_groups)
			total += groups > 0;
		else
			for (int g = 0; g < groups; g++)
				total += spans[2*g+1] - spans[2*g];
	}
	return total;
}
*/
import "C"

import (
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

var cgoEngines = []engine{{"PCRE2-JIT", "#0969da", preparePCRE2}}

// preparePCRE2 compiles w's pattern with PCRE2's JIT, and returns a function that does w's task
// once. That function loops in C, so the figures leave out the cgo call that a Go program would
// make for each search. The compiled pattern is never freed.
func preparePCRE2(w workload) (func() int, error) {
	pattern, text := w.regex.String(), strings.Join(w.pieces, "")
	var options C.uint32_t
	if utf8.RuneCountInString(text) != len(text) {
		options = C.PCRE2_UTF
	}
	var problem C.int
	var offset C.size_t
	code := C.pcre2_compile_8(bytesOf(pattern), C.size_t(len(pattern)), options, &problem, &offset, nil)
	if code != nil {
		problem = C.pcre2_jit_compile_8(code, C.PCRE2_JIT_COMPLETE)
	}
	if problem != 0 {
		return nil, fmt.Errorf("PCRE2 error %d", problem)
	}
	data := C.pcre2_match_data_create_from_pattern_8(code, nil)
	if w.isLong() {
		return func() int { return int(C.count_matches(code, data, bytesOf(text), C.long(len(text)))) }, nil
	}
	sizes := make([]C.long, len(w.pieces))
	for i, line := range w.pieces {
		sizes[i] = C.long(len(line))
	}
	return func() int {
		return int(C.match_lines(code, data, bytesOf(text), &sizes[0], C.long(len(sizes)), w.task == sumGroupBytes))
	}, nil
}

func bytesOf(s string) *C.uchar { return (*C.uchar)(unsafe.StringData(s)) }
