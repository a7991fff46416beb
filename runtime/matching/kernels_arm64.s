//go:build !purego && gc

// The NEON kernels. Each turns four blocks of 16 bytes into 64 bits.
//
// No load leaves the string. A block that would pass the end is moved back, and
// its bits are shifted to make up for it. Input that does not fill one block
// goes to the portable version in Go.

#include "go_asm.h"
#include "textflag.h"

#define NIBBLE  V30 // 0x0f in every byte
#define WEIGHTS V31 // 1, 2, 4 … 128, twice

// R0 is the string and R1 its length, R2 the position, R3 the filter or set, and
// R4 the last position at which a block fits.

#define NEED_VECTOR \
	MOVBU ·useVector(SB), R8; \
	CBZ   R8, portable

#define LOAD_CONSTANTS \
	VMOVI $15, NIBBLE.B16; \
	MOVD  $0x8040201008040201, R8; \
	VDUP  R8, WEIGHTS.D2

// LOAD_SET reads the ByteSet at offset at from R3, into neighbouring registers.
#define LOAD_SET(at, low, high) \
	ADD  $(at), R3, R8; \
	VLD1 (R8), [low.B16, high.B16]

// AT_MOST and AT_LEAST clamp r without a branch.
#define AT_MOST(limit, r)  CMP limit, r; CSEL GT, limit, r, r
#define AT_LEAST(limit, r) CMP limit, r; CSEL LT, limit, r, r

// LOAD reads the block at position R8, counted from p.
#define LOAD(p, v) \
	ADD  R8, p, R9; \
	VLD1 (R9), [v.B16]

// BUCKETS looks up each byte b of that block, as low[b&15] & high[b>>4].
#define BUCKETS(p, low, high, v) \
	LOAD(p, v); \
	VUSHR $4, v.B16, V5.B16; \
	VAND  NIBBLE.B16, v.B16, v.B16; \
	VTBL  v.B16, [low.B16], v.B16; \
	VTBL  V5.B16, [high.B16], V5.B16; \
	VAND  V5.B16, v.B16, v.B16

#define WEIGH(v) \
	VCMTST v.B16, v.B16, v.B16; \
	VAND   WEIGHTS.B16, v.B16, v.B16

// BITS gives r a bit for each byte of V0 to V3 that is not zero.
#define BITS(r) \
	WEIGH(V0); WEIGH(V1); WEIGH(V2); WEIGH(V3); \
	VADDP V1.B16, V0.B16, V0.B16; \
	VADDP V3.B16, V2.B16, V2.B16; \
	VADDP V2.B16, V0.B16, V0.B16; \
	VADDP V0.B16, V0.B16, V0.B16; \
	VMOV  V0.D[0], r

// TEST(v) makes the bytes of v non-zero where the block at R8 has what is sought.
#define TEST_FOUR(TEST, at) \
	MOVD at, R8; TEST(V0); \
	ADD $16, R8; TEST(V1); \
	ADD $16, R8; TEST(V2); \
	ADD $16, R8; TEST(V3)

// TEST_64 gives r a bit for each of the 64 positions from at that passes TEST. The
// bits past the end of the string are zero.
#define TEST_64(TEST, at, r, partial, next, done) \
	ADD  $48, at, R8; \
	CMP  R4, R8; \
	BGT  partial; \
	TEST_FOUR(TEST, at); \
	BITS(r); \
	B    done; \
partial: \
	MOVD ZR, r; \
	MOVD at, R10; \
next: \
	SUB  $16, R10, R8; \
	CMP  R4, R8; \
	BGE  done; \
	MOVD R10, R8; \
	AT_MOST(R4, R8); \
	TEST(V0); \
	WEIGH(V0); \
	VADDP V0.B16, V0.B16, V0.B16; \
	VADDP V0.B16, V0.B16, V0.B16; \
	VADDP V0.B16, V0.B16, V0.B16; \
	VMOV V0.H[0], R9; \
	SUB  R8, R10, R8; \
	LSR  R8, R9, R9; \
	SUB  at, R10, R8; \
	LSL  R8, R9, R9; \
	ORR  R9, r, r; \
	ADD  $16, R10; \
	B    next; \
done:

#define SETS1(v) BUCKETS(R0, V16, V17, v)

// SOUGHT is like SETS1, but inverts the result unless V18 is zero, which stands for seekMembers.
#define SOUGHT(v) \
	SETS1(v); \
	VCMTST v.B16, v.B16, v.B16; \
	VEOR   V18.B16, v.B16, v.B16

// START_SCAN expects seekMembers or seekOthers in R5.
#define START_SCAN \
	SUBS $16, R1, R4; \
	BLT  portable; \
	MVNW R5, R5; \
	VDUP R5, V18.S4; \
	LOAD_CONSTANTS; \
	LOAD_SET(0, V16, V17)

// func scanForward(s string, from int, set *ByteSet, seek uint32) int
TEXT ·scanForward(SB), NOSPLIT|NOFRAME, $0-48
	NEED_VECTOR
	MOVD  s_base+0(FP), R0
	MOVD  s_len+8(FP), R1
	MOVD  from+16(FP), R2
	MOVD  set+24(FP), R3
	MOVWU seek+32(FP), R5
	START_SCAN

loop:
	TEST_64(SOUGHT, R2, R11, partial, next, tested)
	CBNZ R11, found
	ADD  $64, R2
	CMP  R1, R2
	BLT  loop
	MOVD R1, ret+40(FP)
	RET

found:
	RBIT R11, R11
	CLZ  R11, R11
	ADD  R11, R2
	MOVD R2, ret+40(FP)
	RET

portable:
	JMP ·scanForwardPortable(SB)

// func scanBackward(s string, from, to int, set *ByteSet) int
TEXT ·scanBackward(SB), NOSPLIT|NOFRAME, $0-48
	NEED_VECTOR
	MOVD  s_base+0(FP), R0
	MOVD  s_len+8(FP), R1
	MOVD  from+16(FP), R6
	MOVD  to+24(FP), R7
	MOVD  set+32(FP), R3
	MOVD  $const_seekMembers, R5
	START_SCAN

loop:
	CMP  R6, R7
	BLE  done
	SUB  $64, R7, R2
	AT_LEAST(ZR, R2)
	TEST_64(SOUGHT, R2, R11, partial, next, tested)
	SUB  R7, R2, R8
	LSL  R8, R11, R11 // modulo 64, so the top bit is now for R7-1
	CLZ  R11, R8
	SUB  R8, R7
	CBZ  R11, loop

done:
	AT_LEAST(R6, R7)
	SUB  $1, R7
	MOVD R7, ret+40(FP)
	RET

portable:
	JMP ·scanBackwardPortable(SB)

// func nextRun(f *Run, s string, from int) (base int, mask uint64)
TEXT ·nextRun(SB), NOSPLIT|NOFRAME, $0-48
	NEED_VECTOR
	MOVD  f+0(FP), R3
	MOVD  s_base+8(FP), R0
	MOVD  s_len+16(FP), R1
	MOVD  from+24(FP), R2
	SUBS  $16, R1, R4
	BLT   portable
	MOVD  ZR, R11
	CMP   R1, R2
	BGE   done
	LOAD_CONSTANTS
	LOAD_SET(Run_Set, V16, V17)
	MOVBU Run_Length(R3), R3
	TEST_64(SETS1, R2, R12, firstPartial, firstNext, firstTested)

loop:
	// R11 and R13 overlap by 32 bytes, so that every run lies within one.
	MOVD R12, R11
	ADD  $64, R2, R5
	TEST_64(SETS1, R5, R12, partial, next, tested)
	EXTR $32, R11, R12, R13
	MOVD $1, R6

double:
	// Keep the bits that begin a run of R6 bytes, until that is the length.
	SUB  R6, R3, R7
	AT_MOST(R6, R7)
	LSR  R7, R11, R8
	AND  R8, R11
	LSR  R7, R13, R8
	AND  R8, R13
	ADD  R7, R6
	CMP  R3, R6
	BLT  double
	ORR  R13<<32, R11
	CBNZ R11, done
	MOVD R5, R2
	CMP  R1, R2
	BLT  loop

done:
	MOVD R2, base+32(FP)
	MOVD R11, mask+40(FP)
	RET

portable:
	JMP ·nextRunPortable(SB)

// The filters that test bytes at offsets share one loop, SEARCH, and differ in
// their TEST. R0, R5, R6 and R7 point to the string plus each offset, and R14
// to the results.

// POINT sets p to the string plus the offset that the filter has at field.
#define POINT(field, p) \
	MOVBU (field)(R3), R8; \
	ADD   R8, R0, p

// START_FILTER leaves Count in R12 and the number of positions in R1.
#define START_FILTER(count, offsets) \
	MOVBU count(R3), R12; \
	ADD   R12, R3, R8; \
	MOVBU (offsets-1)(R8), R8; \
	SUB   R8, R1; \
	SUBS  $16, R1, R4; \
	BLT   portable; \
	POINT(offsets+1, R5); \
	POINT(offsets+2, R6); \
	LOAD_CONSTANTS

#define SEARCH(offsets, TEST) \
	POINT(offsets, R0); \
	MOVD ZR, R11; \
loop: \
	CMP  R1, R2; \
	BGE  done; \
	TEST_64(TEST, R2, R11, partial, next, tested); \
	CBNZ R11, done; \
	ADD  $64, R2; \
	B    loop; \
done: \
	STP  (R2, R11), (R14); \
	RET

#define LOAD_BYTE(k, or, value) \
	MOVBU (Bytes_Or+k)(R3), R8; \
	VDUP  R8, or.B16; \
	MOVBU (Bytes_Value+k)(R3), R8; \
	VDUP  R8, value.B16

#define EQUAL(p, or, value, v) \
	LOAD(p, v); \
	VORR  or.B16, v.B16, v.B16; \
	VCMEQ value.B16, v.B16, v.B16

#define BYTES1(v) EQUAL(R0, V16, V17, v)
#define BYTES2(v) BYTES1(v); EQUAL(R5, V18, V19, V4); VAND V4.B16, v.B16, v.B16
#define BYTES3(v) BYTES2(v); EQUAL(R6, V20, V21, V4); VAND V4.B16, v.B16, v.B16

// WITH jumps to search if the filter has that many offsets.
#define WITH(count, search) CMP $count, R12; BNE 2(PC); JMP search<>(SB)

// func nextBytes(f *Bytes, s string, from int) (base int, mask uint64)
TEXT ·nextBytes(SB), NOSPLIT|NOFRAME, $0-48
	NEED_VECTOR
	MOVD f+0(FP), R3
	MOVD s_base+8(FP), R0
	MOVD s_len+16(FP), R1
	MOVD from+24(FP), R2
	MOVD $base+32(FP), R14
	START_FILTER(Bytes_Count, Bytes_Offset)
	LOAD_BYTE(0, V16, V17)
	WITH(1, bytes1)
	LOAD_BYTE(1, V18, V19)
	WITH(2, bytes2)
	LOAD_BYTE(2, V20, V21)
	JMP  bytes3<>(SB)

portable:
	JMP ·nextBytesPortable(SB)

TEXT bytes1<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Bytes_Offset, BYTES1)
TEXT bytes2<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Bytes_Offset, BYTES2)
TEXT bytes3<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Bytes_Offset, BYTES3)

// The types Sets and Teddy have the same fields. Teddy needs a bucket common to all offsets,
// which is an AND; Sets needs any bucket at each, which is a minimum.
#define NARROW(p, low, high, combine, v) \
	BUCKETS(p, low, high, V4); \
	combine V4.B16, v.B16, v.B16

#define SETS2(v)  SETS1(v); NARROW(R5, V18, V19, VUMIN, v)
#define SETS3(v)  SETS2(v); NARROW(R6, V20, V21, VUMIN, v)
#define SETS4(v)  SETS3(v); NARROW(R7, V22, V23, VUMIN, v)
#define TEDDY2(v) SETS1(v); NARROW(R5, V18, V19, VAND, v)
#define TEDDY3(v) TEDDY2(v); NARROW(R6, V20, V21, VAND, v)
#define TEDDY4(v) TEDDY3(v); NARROW(R7, V22, V23, VAND, v)

// DISPATCH loads as many sets as the filter has, and jumps to their search.
#define DISPATCH(search2, search3, search4) \
	START_FILTER(Sets_Count, Sets_Offset); \
	LOAD_SET(Sets_Set, V16, V17); \
	WITH(1, sets1); \
	LOAD_SET(Sets_Set+ByteSet__size, V18, V19); \
	WITH(2, search2); \
	LOAD_SET(Sets_Set+2*ByteSet__size, V20, V21); \
	WITH(3, search3); \
	LOAD_SET(Sets_Set+3*ByteSet__size, V22, V23); \
	POINT(Sets_Offset+3, R7); \
	JMP search4<>(SB)

// func nextSets(f *Sets, s string, from int) (base int, mask uint64)
TEXT ·nextSets(SB), NOSPLIT|NOFRAME, $0-48
	NEED_VECTOR
	MOVD f+0(FP), R3
	MOVD s_base+8(FP), R0
	MOVD s_len+16(FP), R1
	MOVD from+24(FP), R2
	MOVD $base+32(FP), R14
	DISPATCH(sets2, sets3, sets4)

portable:
	JMP ·nextSetsPortable(SB)

// func nextTeddy(f *Teddy, s string, from int) (base int, mask uint64)
TEXT ·nextTeddy(SB), NOSPLIT|NOFRAME, $0-48
	NEED_VECTOR
	MOVD f+0(FP), R3
	MOVD s_base+8(FP), R0
	MOVD s_len+16(FP), R1
	MOVD from+24(FP), R2
	MOVD $base+32(FP), R14
	DISPATCH(teddy2, teddy3, teddy4)

portable:
	JMP ·nextTeddyPortable(SB)

TEXT sets1<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Sets_Offset, SETS1)
TEXT sets2<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Sets_Offset, SETS2)
TEXT sets3<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Sets_Offset, SETS3)
TEXT sets4<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Sets_Offset, SETS4)
TEXT teddy2<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Sets_Offset, TEDDY2)
TEXT teddy3<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Sets_Offset, TEDDY3)
TEXT teddy4<>(SB), NOSPLIT|NOFRAME, $0; SEARCH(Sets_Offset, TEDDY4)
