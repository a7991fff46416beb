//go:build !purego && gc

// The AVX2 kernels. Each turns 32 bytes at a time into 32 bits.
//
// There is no scalar tail. A load that would pass the end of the string is moved
// back, and its bits are shifted to make up for it. Fewer than 32 bytes are covered
// by two narrower loads, one from each end.
//
// The branches that pick such loads by the length of a short text are often
// mispredicted. So most kernels read a whole block whatever the length, as Go's own
// IndexByte does, and ignore the bytes outside the string. No load ever touches a
// page of memory that holds no byte of the string.
//
// Where useWide is set, the filters' main loop is in AVX-512.

#include "go_asm.h"
#include "textflag.h"

#define PAGE   4096 // the size of the smallest page of memory
#define SPARE  Y3
#define NIBBLE Y13 // 0x0f in every byte
#define ZERO   Y14

DATA  lowNibble<>(SB)/4, $0x0f0f0f0f
GLOBL lowNibble<>(SB), RODATA|NOPTR, $4

// AT_MOST and AT_LEAST clamp r without a branch.
#define AT_MOST(limit, r)  CMPQ r, limit; CMOVQGT limit, r
#define AT_LEAST(limit, r) CMPQ r, limit; CMOVQLT limit, r

#define LOAD_CONSTANTS \
	VPBROADCASTD lowNibble<>(SB), NIBBLE; \
	VPXOR        ZERO, ZERO, ZERO

// LOAD_SET reads the ByteSet at offset at from BX.
#define LOAD_SET(at, low, high) \
	VBROADCASTI128 (at+ByteSet_Low)(BX), low; \
	VBROADCASTI128 (at+ByteSet_High)(BX), high

// BUCKETS replaces each byte b of v by low[b&15] & high[b>>4].
#define BUCKETS(low, high, v) \
	VPSRLW  $4, v, SPARE; \
	VPAND   NIBBLE, v, v; \
	VPAND   NIBBLE, SPARE, SPARE; \
	VPSHUFB v, low, v; \
	VPSHUFB SPARE, high, SPARE; \
	VPAND   SPARE, v, v

// ZERO_BITS gives r a bit for each zero byte of v.
#define ZERO_BITS(v, r) \
	VPCMPEQB  ZERO, v, v; \
	VPMOVMSKB v, r

// ENDS loads a piece from p into the low half of v, and one from p+CX into the
// high half. The choice of broadcast sets the width of the pieces.
#define ENDS(broadcast, p, v) \
	broadcast (p), v; \
	broadcast (p)(CX*1), SPARE; \
	VPBLENDD  $0xf0, SPARE, v, v

// ENDS_IF runs LOAD with pieces of the given width, if the DX bytes fill one.
#define ENDS_IF(LOAD, width, broadcast, narrower) \
	MOVQ DX, CX; \
	SUBQ $width, CX; \
	JLT  narrower; \
	LOAD(broadcast); \
	MOVL $((1<<width)-1), R13; \
	JMP  loaded; \
narrower:

// SHORT covers DX bytes, from 1 to 31, by one LOAD(broadcast) that uses ENDS.
// It leaves the offset of the second piece in CX and a piece's bits in R13.
#define SHORT(LOAD) \
	ENDS_IF(LOAD, 16, VBROADCASTI128, under16); \
	ENDS_IF(LOAD, 8, VPBROADCASTQ, under8); \
	ENDS_IF(LOAD, 4, VPBROADCASTD, under4); \
	ENDS_IF(LOAD, 2, VPBROADCASTW, under2); \
	XORL CX, CX; \
	LOAD(VPBROADCASTB); \
	MOVL $1, R13; \
loaded:

// JOIN_ENDS moves the bits of SHORT's two pieces, in R11, to their positions.
#define JOIN_ENDS \
	RORXL $16, R11, R12; \
	ANDL  R13, R11; \
	ANDL  R13, R12; \
	SHLXL CX, R12, R12; \
	ORL   R12, R11

// The kernels for one set keep the string in SI and DX, the set in Y4 and Y5,
// and seekMembers or seekOthers in DI.

#define SOUGHT(v, r) \
	BUCKETS(Y4, Y5, v); \
	ZERO_BITS(v, r); \
	XORL DI, r

// SOUGHT_PAIR gives R11 a bit for each sought byte in the blocks at first and second,
// which may overlap. Bit 0 stands for position first. The macro overwrites second.
#define SOUGHT_PAIR(first, second) \
	VMOVDQU (SI)(first*1), Y0; \
	VMOVDQU (SI)(second*1), Y1; \
	SOUGHT(Y0, R11); \
	SOUGHT(Y1, R12); \
	SUBQ    first, second; \
	SHLXQ   second, R12, R12; \
	ORQ     R12, R11

#define STRING_ENDS(broadcast) ENDS(broadcast, SI, Y0)

// SOUGHT_SHORT gives R11 a bit for each sought byte in a whole string of 1 to 31 bytes.
#define SOUGHT_SHORT \
	SHORT(STRING_ENDS); \
	SOUGHT(Y0, R11); \
	JOIN_ENDS

// func scanForward(s string, from int, set *ByteSet, seek uint32) int
TEXT ·scanForward(SB), NOSPLIT, $0-48
	CMPB ·useVector(SB), $0
	JEQ  portable
	MOVQ s_base+0(FP), SI
	MOVQ s_len+8(FP), DX
	MOVQ from+16(FP), AX
	MOVQ set+24(FP), BX
	MOVL seek+32(FP), DI
	LOAD_CONSTANTS
	LOAD_SET(0, Y4, Y5)
	MOVQ DX, R10
	SUBQ $32, R10 // the last block
	JLT  short

next64:
	// A run of under 64 bytes takes no branch that depends on its length.
	MOVQ   AX, R8
	LEAQ   32(AX), R9
	AT_MOST(R10, R8)
	AT_MOST(R10, R9)
	SOUGHT_PAIR(R8, R9)
	MOVQ   AX, CX
	SUBQ   R8, CX
	SHRXQ  CX, R11, R11
	TZCNTQ R11, R11
	ADDQ   AX, R11
	AT_MOST(DX, R11)
	ADDQ   $64, AX
	CMPQ   R11, AX
	JEQ    far

done:
	MOVQ R11, ret+40(FP)
	VZEROUPPER
	RET

far:
	LEAQ -64(DX), R8
	CMPQ AX, R8
	JGT  next64
	PCALIGN $32

loop:
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU 32(SI)(AX*1), Y1
	SOUGHT(Y0, R11)
	SOUGHT(Y1, R12)
	SHLQ    $32, R12
	ORQ     R12, R11
	JNE     found
	ADDQ    $64, AX
	CMPQ    AX, R8
	JLE     loop
	JMP     next64

short:
	XORL  R11, R11
	TESTQ DX, DX
	JEQ   done
	MOVL  SI, CX
	ANDL  $(PAGE-1), CX
	CMPL  CX, $(PAGE-32)
	JHI   pageEnd
	VMOVDQU (SI), Y0
	SOUGHT(Y0, R11)

sought:
	BTSQ  DX, R11
	SHRXQ AX, R11, R11

found:
	TZCNTQ R11, R11
	ADDQ   AX, R11
	MOVQ   R11, ret+40(FP)
	VZEROUPPER
	RET

pageEnd:
	SOUGHT_SHORT
	JMP sought

portable:
	JMP ·scanForwardPortable(SB)

// func scanBackward(s string, from, to int, set *ByteSet) int
TEXT ·scanBackward(SB), NOSPLIT, $0-48
	CMPB ·useVector(SB), $0
	JEQ  portable
	MOVQ s_base+0(FP), SI
	MOVQ s_len+8(FP), DX
	MOVQ from+16(FP), R10
	MOVQ to+24(FP), AX
	MOVQ set+32(FP), BX
	MOVL $const_seekMembers, DI
	LOAD_CONSTANTS
	LOAD_SET(0, Y4, Y5)
	CMPQ DX, $32
	JLT  short
	XORL BX, BX

next64:
	LEAQ  -64(AX), R8
	LEAQ  -32(AX), R9
	AT_LEAST(BX, R8)
	AT_LEAST(BX, R9)
	SOUGHT_PAIR(R8, R9)
	SUBQ  R8, AX
	BZHIQ AX, R11, R11
	JNE   done
	MOVQ  R8, AX
	CMPQ  AX, R10
	JGT   next64

done:
	// R11 has the bits from R8 on. With none set, this gives R8-1.
	LZCNTQ R11, R11
	ADDQ   $63, R8
	SUBQ   R11, R8
	DECQ   R10
	AT_LEAST(R10, R8)
	MOVQ   R8, ret+40(FP)
	VZEROUPPER
	RET

short:
	XORL  R8, R8
	XORL  R11, R11
	TESTQ DX, DX
	JEQ   done
	SOUGHT_SHORT
	BZHIQ AX, R11, R11
	JMP   done

portable:
	JMP ·scanBackwardPortable(SB)

// MEMBERS gives r a bit for each member of the set among the 32 bytes at AX+ahead.
// The bits past the end of the string are zero.
#define MEMBERS(ahead, r) \
	LEAQ    ahead(AX), CX; \
	AT_MOST(DX, CX); \
	LEAQ    -32(DX), R13; \
	AT_MOST(CX, R13); \
	VMOVDQU (SI)(R13*1), Y0; \
	SOUGHT(Y0, r); \
	SUBQ    R13, CX; \
	SHRXQ   CX, r, r

// RUN_STARTS keeps the bits of r that begin a run of the filter's length. Each
// step doubles the length that is known, or adds what is missing.
#define RUN_STARTS(r) \
	MOVQ r, CX; SHRQ $1, CX; ANDQ CX, r; \
	SHRXQ R8, r, CX; ANDQ CX, r; \
	SHRXQ R9, r, CX; ANDQ CX, r; \
	SHRXQ R10, r, CX; ANDQ CX, r; \
	SHRXQ BX, r, CX; ANDQ CX, r

// RUN_STEP sets r to the shift for one step of RUN_STARTS: the length that is still
// missing, in BX, but no more than most. It subtracts r from BX.
#define RUN_STEP(most, r) \
	MOVL $most, r; \
	AT_MOST(BX, r); \
	SUBQ r, BX

// func nextRun(f *Run, s string, from int) (base int, mask uint64)
TEXT ·nextRun(SB), NOSPLIT, $0-48
	CMPB    ·useVector(SB), $0
	JEQ     portable
	MOVQ    f+0(FP), BX
	MOVQ    s_base+8(FP), SI
	MOVQ    s_len+16(FP), DX
	MOVQ    from+24(FP), AX
	XORL    R11, R11
	CMPQ    AX, DX
	JGE     done
	MOVL    $const_seekMembers, DI
	LOAD_CONSTANTS
	LOAD_SET(Run_Set, Y4, Y5)
	MOVBLZX Run_Length(BX), BX
	SUBQ    $2, BX
	RUN_STEP(2, R8)
	RUN_STEP(4, R9)
	RUN_STEP(8, R10)
	CMPQ    DX, $32
	JLT     short
	MEMBERS(0, R14)

loop:
	// The runs that start in one block end in it or in the next.
	MOVQ R14, R11
	MEMBERS(32, R12)
	MEMBERS(64, R14)
	RORXQ $32, R12, CX
	ORQ  CX, R11
	RORXQ $32, R14, CX
	ORQ  CX, R12
	RUN_STARTS(R11)
	RUN_STARTS(R12)
	SHLQ $32, R12
	ORQ  R12, R11
	JNE  done
	ADDQ $64, AX
	CMPQ AX, DX
	JLT  loop

done:
	MOVQ AX, base+32(FP)
	MOVQ R11, mask+40(FP)
	VZEROUPPER
	RET

short:
	SOUGHT_SHORT
	SHRXQ AX, R11, R11
	RUN_STARTS(R11)
	JMP   done

portable:
	JMP ·nextRunPortable(SB)

// The filters that test bytes at offsets share one loop, SEARCH, and differ in
// their TEST(LOAD, how, v). That makes the bytes of v non-zero at candidates,
// and reads the text with LOAD(how, p, USE, with, v). USE gets the text as a
// memory operand where it can, which saves an instruction in the loop.
//
// On entry BX is the filter, SI and DX the string, AX from, and R14 the address
// of the results. SI, R8, R9 and R10 then point to the string plus each offset.

#define BLOCK(ahead, p, USE, with, v)      USE(ahead(p)(AX*1), with, v)
#define BLOCK_AT(index, p, USE, with, v)   USE((p)(index*1), with, v)
#define PIECES(broadcast, p, USE, with, v) ENDS(broadcast, p, v); USE(v, with, v)

#define COPY(text, unused, v) VMOVDQU text, v
#define FOLD(text, or, v)     VPOR text, or, v
#define EQUAL(text, value, v) VPCMPEQB text, value, v

// POINT sets p to the string plus the offset that the filter has at field.
#define POINT(field, p) \
	MOVBLZX (field)(BX), CX; \
	LEAQ    (SI)(CX*1), p

// WIDEN copies the lowest 16 bytes of a pair of the filter's registers all over them.
#define WIDEN(a, b) VSHUFI64X2 $0, a, a, a; VSHUFI64X2 $0, b, b, b

// TEST_BLOCK jumps to found if one of the 64 positions from AX on is a candidate.
#define TEST_BLOCK(TEST) \
	TEST(BLOCK, 0, Y0); \
	TEST(BLOCK, 32, Y1); \
	VPOR      Y0, Y1, Y2; \
	VPTEST    Y2, Y2; \
	JNE       found

// CANDIDATES gives r a bit for each byte of low and high that is not zero.
#define CANDIDATES(low, high, r) \
	ZERO_BITS(low, r); \
	ZERO_BITS(high, CX); \
	SHLQ $32, CX; \
	ORQ  CX, r; \
	NOTQ r

// RETURN_EITHER returns the block at AX, whose candidates are in R11, or if it has
// none the next block, whose candidates are in R12.
#define RETURN_EITHER \
	LEAQ    64(AX), CX; \
	TESTQ   R11, R11; \
	CMOVQEQ CX, AX; \
	CMOVQEQ R12, R11; \
	RETURN_BLOCK

// PREFETCH_AHEAD keeps the text coming into the cache while a candidate is verified.
// A prefetch cannot fault, so it may pass the end of the string.
#define PREFETCH_AHEAD PREFETCHT0 2048(SI)(AX*1); PREFETCHT0 2112(SI)(AX*1)

// ALIGN_NEXT advances AX by 1 to 64, so that the loads for the first offset no longer
// straddle two cache lines.
#define ALIGN_NEXT \
	LEAQ 64(SI)(AX*1), AX; \
	ANDQ $-64, AX; \
	SUBQ SI, AX

// TEST_ENDS(broadcast) must be TEST(PIECES, broadcast, Y0). WIDE_TEST gives K1
// the candidates among 64 positions; a short text does not repay setting it up.
#define SEARCH(offsets, count, TEST, TEST_ENDS, WIDE_TEST) \
	MOVBLZX (offsets+count-1)(BX), CX; \
	LEAQ    -1(SI)(DX*1), R13; \
	SUBQ    CX, DX; /* the number of positions */ \
	POINT(offsets, SI); \
	MOVQ    R13, BX; /* the address of the last byte */ \
	XORL    R11, R11; \
	CMPQ    AX, DX; \
	JGE     done; \
	LEAQ    -64(DX), DI; \
	CMPQ    AX, DI; \
	JGT     tail; \
	TEST_BLOCK(TEST); \
	ALIGN_NEXT; \
	LEAQ    -128(DX), R13; \
	CMPQ    AX, R13; \
	JGT     lastBlock; \
	CMPB    ·useWide(SB), $0; \
	JEQ     loop; \
	WIDEN(Z4, Z5); WIDEN(Z6, Z7); WIDEN(Z8, Z9); WIDEN(Z10, Z11); \
	PCALIGN $32; \
wideLoop: \
	PREFETCH_AHEAD; \
	WIDE_TEST; \
	KMOVQ   K1, R11; \
	ADDQ    $64, AX; \
	WIDE_TEST; \
	KMOVQ   K1, R12; \
	ADDQ    $64, AX; \
	MOVQ    R11, CX; \
	ORQ     R12, CX; \
	JNE     wideFound; \
	CMPQ    AX, R13; \
	JLE     wideLoop; \
	JMP     lastBlock; \
wideFound: \
	SUBQ    $128, AX; \
	RETURN_EITHER; \
loopFound: \
	CANDIDATES(Y12, Y15, R12); \
	CANDIDATES(Y0, Y1, R11); \
	RETURN_EITHER; \
	PCALIGN $32; \
loop: \
	PREFETCH_AHEAD; \
	TEST(BLOCK, 64, Y12); \
	TEST(BLOCK, 96, Y15); \
	TEST(BLOCK, 0, Y0); \
	TEST(BLOCK, 32, Y1); \
	VPOR    Y12, Y15, SPARE; \
	VPOR    Y0, Y1, Y2; \
	VPOR    SPARE, Y2, Y2; \
	VPTEST  Y2, Y2; \
	JNE     loopFound; \
	ADDQ    $128, AX; \
	CMPQ    AX, R13; \
	JLE     loop; \
lastBlock: \
	CMPQ    AX, DI; \
	JGT     tail; \
	TEST_BLOCK(TEST); \
	ADDQ    $64, AX; \
tail: \
	MOVQ    DX, R13; \
	SUBQ    AX, R13; /* the positions that are left */ \
	JEQ     done; \
	ANDL    $(PAGE-1), BX; \
	CMPL    BX, $(PAGE-64); \
	JCC     pageEnd; \
	TEST(BLOCK, 0, Y0); \
	TEST(BLOCK, 32, Y1); \
	CANDIDATES(Y0, Y1, R11); \
	BZHIQ   R13, R11, R11; \
	RETURN_BLOCK; \
pageEnd: \
	ADDQ    $32, DI; /* the last block */ \
	JLT     short; \
	MOVQ    AX, DX; \
	AT_MOST(DI, DX); \
	TEST(BLOCK_AT, DX, Y0); \
	TEST(BLOCK_AT, DI, Y1); \
	ZERO_BITS(Y0, R11); \
	ZERO_BITS(Y1, R12); \
	NOTL    R11; \
	NOTL    R12; \
	SUBQ    DX, DI; \
	SHLXQ   DI, R12, R12; \
	ORQ     R12, R11; \
	MOVQ    AX, CX; \
	SUBQ    DX, CX; \
	SHRXQ   CX, R11, R11; \
done: \
	RETURN_BLOCK; \
found: \
	CANDIDATES(Y0, Y1, R11); \
	RETURN_BLOCK; \
short: \
	SHORT(TEST_ENDS); \
	ZERO_BITS(Y0, R11); \
	NOTL    R11; \
	JOIN_ENDS; \
	SHRXQ   AX, R11, R11; \
	RETURN_BLOCK

#define RETURN_BLOCK \
	MOVQ AX, (R14); \
	MOVQ R11, 8(R14); \
	VZEROUPPER; \
	RET

#define LOAD_BYTE(k, or, value) \
	VPBROADCASTB (Bytes_Or+k)(BX), or; \
	VPBROADCASTB (Bytes_Value+k)(BX), value

#define FOLDED(LOAD, how, p, or, value, v) LOAD(how, p, FOLD, or, v); EQUAL(v, value, v)

// The exact tests save the OR instruction, for a filter whose field Or is all zero.
#define EXACT2(LOAD, how, v)  LOAD(how, SI, EQUAL, Y5, v); LOAD(how, R8, EQUAL, Y7, Y2); VPAND Y2, v, v
#define EXACT3(LOAD, how, v)  EXACT2(LOAD, how, v); LOAD(how, R9, EQUAL, Y9, Y2); VPAND Y2, v, v
#define FOLDED1(LOAD, how, v) FOLDED(LOAD, how, SI, Y4, Y5, v)
#define FOLDED2(LOAD, how, v) FOLDED1(LOAD, how, v); FOLDED(LOAD, how, R8, Y6, Y7, Y2); VPAND Y2, v, v
#define FOLDED3(LOAD, how, v) FOLDED2(LOAD, how, v); FOLDED(LOAD, how, R9, Y8, Y9, Y2); VPAND Y2, v, v
#define EXACT2_ENDS(broadcast) EXACT2(PIECES, broadcast, Y0)
#define EXACT3_ENDS(broadcast) EXACT3(PIECES, broadcast, Y0)
#define FOLDED1_ENDS(broadcast) FOLDED1(PIECES, broadcast, Y0)
#define FOLDED2_ENDS(broadcast) FOLDED2(PIECES, broadcast, Y0)
#define FOLDED3_ENDS(broadcast) FOLDED3(PIECES, broadcast, Y0)

// The AVX-512 tests collect in Z0 the bits by which the text differs. The truth
// tables are for (v|or)^value and for Z0|(value^text).
#define DIFFER(p, or, value, v) VMOVDQU64 (p)(AX*1), v; VPTERNLOGD $0x56, value, or, v
#define OR_FOLDED(p, or, value) DIFFER(p, or, value, Z1); VPORQ Z1, Z0, Z0
#define OR_EXACT(p, value)      VPTERNLOGD $0xf6, (p)(AX*1), value, Z0
#define SAME         VPTESTNMB Z0, Z0, K1
#define WIDE_EXACT2  VPXORQ (SI)(AX*1), Z5, Z0; OR_EXACT(R8, Z7); SAME
#define WIDE_EXACT3  VPXORQ (SI)(AX*1), Z5, Z0; OR_EXACT(R8, Z7); OR_EXACT(R9, Z9); SAME
#define WIDE_FOLDED1 DIFFER(SI, Z4, Z5, Z0); SAME
#define WIDE_FOLDED2 DIFFER(SI, Z4, Z5, Z0); OR_FOLDED(R8, Z6, Z7); SAME
#define WIDE_FOLDED3 DIFFER(SI, Z4, Z5, Z0); OR_FOLDED(R8, Z6, Z7); OR_FOLDED(R9, Z8, Z9); SAME

// func nextBytes(f *Bytes, s string, from int) (base int, mask uint64)
TEXT ·nextBytes(SB), NOSPLIT, $0-48
	CMPB    ·useVector(SB), $0
	JEQ     portable
	MOVQ    f+0(FP), BX
	MOVQ    s_base+8(FP), SI
	MOVQ    s_len+16(FP), DX
	MOVQ    from+24(FP), AX
	LEAQ    base+32(FP), R14
	VPXOR   ZERO, ZERO, ZERO
	MOVWLZX Bytes_Or(BX), DI
	LOAD_BYTE(0, Y4, Y5)
	CMPB    Bytes_Count(BX), $1; JGT 2(PC); JMP folded1<>(SB)
	LOAD_BYTE(1, Y6, Y7)
	POINT(Bytes_Offset+1, R8)
	CMPB    Bytes_Count(BX), $2
	JGT     three
	TESTL   DI, DI; JNE 2(PC); JMP exact2<>(SB)
	JMP     folded2<>(SB)

three:
	LOAD_BYTE(2, Y8, Y9)
	POINT(Bytes_Offset+2, R9)
	MOVBLZX (Bytes_Or+2)(BX), CX
	ORL     CX, DI; JNE 2(PC); JMP exact3<>(SB)
	JMP     folded3<>(SB)

portable:
	JMP ·nextBytesPortable(SB)

TEXT exact2<>(SB), NOSPLIT, $0; SEARCH(Bytes_Offset, 2, EXACT2, EXACT2_ENDS, WIDE_EXACT2)
TEXT exact3<>(SB), NOSPLIT, $0; SEARCH(Bytes_Offset, 3, EXACT3, EXACT3_ENDS, WIDE_EXACT3)
TEXT folded1<>(SB), NOSPLIT, $0; SEARCH(Bytes_Offset, 1, FOLDED1, FOLDED1_ENDS, WIDE_FOLDED1)
TEXT folded2<>(SB), NOSPLIT, $0; SEARCH(Bytes_Offset, 2, FOLDED2, FOLDED2_ENDS, WIDE_FOLDED2)
TEXT folded3<>(SB), NOSPLIT, $0; SEARCH(Bytes_Offset, 3, FOLDED3, FOLDED3_ENDS, WIDE_FOLDED3)

// The types Sets and Teddy have the same fields. Teddy needs a bucket common to all offsets,
// which is an AND; Sets needs any bucket at each, which is a minimum.
#define NARROW(LOAD, how, p, low, high, combine, v) \
	LOAD(how, p, COPY, ZERO, Y2); \
	BUCKETS(low, high, Y2); \
	combine Y2, v, v

#define SETS1(LOAD, how, v)  LOAD(how, SI, COPY, ZERO, v); BUCKETS(Y4, Y5, v)
#define SETS2(LOAD, how, v)  SETS1(LOAD, how, v); NARROW(LOAD, how, R8, Y6, Y7, VPMINUB, v)
#define SETS3(LOAD, how, v)  SETS2(LOAD, how, v); NARROW(LOAD, how, R9, Y8, Y9, VPMINUB, v)
#define SETS4(LOAD, how, v)  SETS3(LOAD, how, v); NARROW(LOAD, how, R10, Y10, Y11, VPMINUB, v)
#define TEDDY2(LOAD, how, v) SETS1(LOAD, how, v); NARROW(LOAD, how, R8, Y6, Y7, VPAND, v)
#define TEDDY3(LOAD, how, v) TEDDY2(LOAD, how, v); NARROW(LOAD, how, R9, Y8, Y9, VPAND, v)
#define TEDDY4(LOAD, how, v) TEDDY3(LOAD, how, v); NARROW(LOAD, how, R10, Y10, Y11, VPAND, v)
#define SETS1_ENDS(broadcast) SETS1(PIECES, broadcast, Y0)
#define SETS2_ENDS(broadcast) SETS2(PIECES, broadcast, Y0)
#define SETS3_ENDS(broadcast) SETS3(PIECES, broadcast, Y0)
#define SETS4_ENDS(broadcast) SETS4(PIECES, broadcast, Y0)
#define TEDDY2_ENDS(broadcast) TEDDY2(PIECES, broadcast, Y0)
#define TEDDY3_ENDS(broadcast) TEDDY3(PIECES, broadcast, Y0)
#define TEDDY4_ENDS(broadcast) TEDDY4(PIECES, broadcast, Y0)

// WIDE_HALVES looks up both halves of each byte at p. VPERMB ignores the top two
// bits of an index, and the tables repeat, so the halves need no masking.
#define WIDE_HALVES(p, low, high, byLow, byHigh) \
	VMOVDQU64 (p)(AX*1), byLow; \
	VPSRLW    $4, byLow, byHigh; \
	VPERMB    low, byLow, byLow; \
	VPERMB    high, byHigh, byHigh

// WIDE_FIRST tests the first offset, and the macros after it each test one more.
// Together they leave the bytes of Z0 non-zero at candidates.
#define WIDE_FIRST                WIDE_HALVES(SI, Z4, Z5, Z0, Z1); VPANDQ Z1, Z0, Z0
#define NEXT_SET(p, low, high)    WIDE_HALVES(p, low, high, Z2, Z3); VPANDQ Z3, Z2, Z2; VPMINUB Z2, Z0, Z0
#define NEXT_BUCKET(p, low, high) WIDE_HALVES(p, low, high, Z2, Z3); VPTERNLOGD $0x80, Z2, Z3, Z0
#define ANY         VPTESTMB Z0, Z0, K1
#define WIDE_SETS1  WIDE_FIRST; ANY
#define WIDE_SETS2  WIDE_FIRST; NEXT_SET(R8, Z6, Z7); ANY
#define WIDE_SETS3  WIDE_FIRST; NEXT_SET(R8, Z6, Z7); NEXT_SET(R9, Z8, Z9); ANY
#define WIDE_SETS4  WIDE_FIRST; NEXT_SET(R8, Z6, Z7); NEXT_SET(R9, Z8, Z9); NEXT_SET(R10, Z10, Z11); ANY
#define WIDE_TEDDY2 WIDE_FIRST; NEXT_BUCKET(R8, Z6, Z7); ANY
#define WIDE_TEDDY3 WIDE_FIRST; NEXT_BUCKET(R8, Z6, Z7); NEXT_BUCKET(R9, Z8, Z9); ANY
#define WIDE_TEDDY4 WIDE_FIRST; NEXT_BUCKET(R8, Z6, Z7); NEXT_BUCKET(R9, Z8, Z9); NEXT_BUCKET(R10, Z10, Z11); ANY

#define LOAD_SET_AT(k, p, low, high) \
	LOAD_SET(Sets_Set+k*ByteSet__size, low, high); \
	POINT(Sets_Offset+k, p)

// DISPATCH loads as many sets as the filter has, and jumps to their search.
#define DISPATCH(search2, search3, search4) \
	LOAD_CONSTANTS; \
	LOAD_SET(Sets_Set, Y4, Y5); \
	CMPB Sets_Count(BX), $1; JGT 2(PC); JMP sets1<>(SB); \
	LOAD_SET_AT(1, R8, Y6, Y7); \
	CMPB Sets_Count(BX), $2; JGT 2(PC); JMP search2<>(SB); \
	LOAD_SET_AT(2, R9, Y8, Y9); \
	CMPB Sets_Count(BX), $3; JGT 2(PC); JMP search3<>(SB); \
	LOAD_SET_AT(3, R10, Y10, Y11); \
	JMP search4<>(SB)

// func nextSets(f *Sets, s string, from int) (base int, mask uint64)
TEXT ·nextSets(SB), NOSPLIT, $0-48
	CMPB ·useVector(SB), $0
	JEQ  portable
	MOVQ f+0(FP), BX
	MOVQ s_base+8(FP), SI
	MOVQ s_len+16(FP), DX
	MOVQ from+24(FP), AX
	LEAQ base+32(FP), R14
	DISPATCH(sets2, sets3, sets4)

portable:
	JMP ·nextSetsPortable(SB)

// func nextTeddy(f *Teddy, s string, from int) (base int, mask uint64)
TEXT ·nextTeddy(SB), NOSPLIT, $0-48
	CMPB ·useVector(SB), $0
	JEQ  portable
	MOVQ f+0(FP), BX
	MOVQ s_base+8(FP), SI
	MOVQ s_len+16(FP), DX
	MOVQ from+24(FP), AX
	LEAQ base+32(FP), R14
	DISPATCH(teddy2, teddy3, teddy4)

portable:
	JMP ·nextTeddyPortable(SB)

TEXT sets1<>(SB), NOSPLIT, $0; SEARCH(Sets_Offset, 1, SETS1, SETS1_ENDS, WIDE_SETS1)
TEXT sets2<>(SB), NOSPLIT, $0; SEARCH(Sets_Offset, 2, SETS2, SETS2_ENDS, WIDE_SETS2)
TEXT sets3<>(SB), NOSPLIT, $0; SEARCH(Sets_Offset, 3, SETS3, SETS3_ENDS, WIDE_SETS3)
TEXT sets4<>(SB), NOSPLIT, $0; SEARCH(Sets_Offset, 4, SETS4, SETS4_ENDS, WIDE_SETS4)
TEXT teddy2<>(SB), NOSPLIT, $0; SEARCH(Sets_Offset, 2, TEDDY2, TEDDY2_ENDS, WIDE_TEDDY2)
TEXT teddy3<>(SB), NOSPLIT, $0; SEARCH(Sets_Offset, 3, TEDDY3, TEDDY3_ENDS, WIDE_TEDDY3)
TEXT teddy4<>(SB), NOSPLIT, $0; SEARCH(Sets_Offset, 4, TEDDY4, TEDDY4_ENDS, WIDE_TEDDY4)

DATA  bitOfRow<>(SB)/8, $0x8040201008040201
GLOBL bitOfRow<>(SB), RODATA|NOPTR, $8

// ROW_BITS sets each byte of bits to 1<<(c>>4), where c is that byte of v: the bit
// that stands for c in a set as Locate takes it.
#define ROW_BITS(v, bits) \
	VPSRLW  $4, v, bits; \
	VPAND   NIBBLE, bits, bits; \
	VPSHUFB bits, Y6, bits

// IN_SET gives r a bit for each byte of v that is a member of the set in Y4.
#define IN_SET(v, bits, r) \
	VPSHUFB   v, Y4, SPARE; \
	VPAND     bits, SPARE, SPARE; \
	VPCMPEQB  bits, SPARE, SPARE; \
	VPMOVMSKB SPARE, r

// JOIN_BLOCK joins the bits of two halves of a block, in R11 and R12, and keeps in
// R11 those of the AX bytes from offset CX on.
#define JOIN_BLOCK \
	SHLQ  $32, R12; \
	ORQ   R12, R11; \
	SHRXQ CX, R11, R11; \
	BZHIQ AX, R11, R11

// NEXT_MASK moves on to the next set, and to its mask stride bytes further on. It jumps
// to loop unless BX has reached R8.
#define NEXT_MASK(stride, loop) \
	ADDQ $const_locatedSetSize, BX; \
	ADDQ $stride, DI; \
	CMPQ BX, R8; \
	JCS  loop

#define LOCATED(ok) MOVB $ok, (R14); RET

// LOCATE stores the masks of the string in SI and DX, for the sets from R9 on, which
// take R8 bytes. The mask of the first set and the first 64 bytes is at R10. After
// each 64 bytes it runs NEXT(loop). It stores its result at R14.
//
// In AVX-512, a masked load touches only the string, and registers from Z16 need no
// VZEROUPPER. In AVX2, the AX bytes of a block that lies near the end of a page are
// loaded as the last of 64 bytes, and not as the first.
#define LOCATE(stride, NEXT) \
	ADDQ            R9, R8; \
	CMPB            ·useVector(SB), $0; \
	JEQ             declined; \
	CMPB            ·useWide(SB), $0; \
	JEQ             narrow; \
	VPBROADCASTQ    bitOfRow<>(SB), Z19; \
wideBlock: \
	MOVQ            $-1, AX; \
	BZHIQ           DX, AX, AX; \
	KMOVQ           AX, K1; \
	VMOVDQU8.Z      (SI), K1, Z16; \
	VPSRLW          $4, Z16, Z18; \
	VPERMB          Z19, Z18, Z17; \
	MOVQ            R9, BX; \
	MOVQ            R10, DI; \
wideSet: \
	VBROADCASTI32X4 (BX), Z18; \
	VPSHUFB         Z16, Z18, Z18; \
	VPTESTMB        Z17, Z18, K1, K2; \
	KMOVQ           K2, (DI); \
	NEXT_MASK(stride, wideSet); \
	VPMOVB2M        Z16, K2; \
	KORTESTQ        K2, K2; \
	JNE             declined; \
	NEXT(wideBlock); \
	LOCATED(1); \
narrow: \
	TESTQ           DX, DX; \
	JEQ             declined; \
	VPBROADCASTD    lowNibble<>(SB), NIBBLE; \
	VPBROADCASTQ    bitOfRow<>(SB), Y6; \
block: \
	MOVL            $64, AX; \
	AT_MOST(DX, AX); \
	XORL            CX, CX; \
	MOVL            SI, BX; \
	ANDL            $(PAGE-1), BX; \
	CMPL            BX, $(PAGE-64); \
	JHI             pageEnd; \
load: \
	VMOVDQU         (SI), Y0; \
	VMOVDQU         32(SI), Y1; \
	ROW_BITS(Y0, Y7); \
	ROW_BITS(Y1, Y8); \
	MOVQ            R9, BX; \
	MOVQ            R10, DI; \
set: \
	VBROADCASTI128  (BX), Y4; \
	IN_SET(Y0, Y7, R11); \
	IN_SET(Y1, Y8, R12); \
	JOIN_BLOCK; \
	MOVQ            R11, (DI); \
	NEXT_MASK(stride, set); \
	VPMOVMSKB       Y0, R11; \
	VPMOVMSKB       Y1, R12; \
	JOIN_BLOCK; \
	JNE             notASCII; \
	NEXT(block); \
	VZEROUPPER; \
	LOCATED(1); \
pageEnd: \
	MOVL            $64, CX; \
	SUBQ            AX, CX; \
	SUBQ            CX, SI; \
	JMP             load; \
notASCII: \
	VZEROUPPER; \
declined: \
	LOCATED(0)

#define ONLY_BLOCK(loop)
#define NEXT_BLOCK(loop) ADDQ $64, SI; ADDQ $8, R10; SUBQ $64, DX; JGT loop

// func locate(s, sets string, masks *PositionMask) bool
TEXT ·locate(SB), NOSPLIT, $0-41
	MOVQ s_base+0(FP), SI
	MOVQ s_len+8(FP), DX
	MOVQ sets_base+16(FP), R9
	MOVQ sets_len+24(FP), R8
	MOVQ masks+32(FP), R10
	LEAQ ret+40(FP), R14
	LOCATE(8, ONLY_BLOCK)

// func locateInLine(s, sets string, masks *LineMask) bool
TEXT ·locateInLine(SB), NOSPLIT, $0-41
	MOVQ s_base+0(FP), SI
	MOVQ s_len+8(FP), DX
	MOVQ sets_base+16(FP), R9
	MOVQ sets_len+24(FP), R8
	MOVQ masks+32(FP), R10
	LEAQ ret+40(FP), R14
	LOCATE(const_lineMaskSize, NEXT_BLOCK)
