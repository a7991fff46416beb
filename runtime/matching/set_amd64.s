//go:build !purego && gc

// The AVX2 version of findCandidatesPortable, which looks up eight n-grams with one gather. Lane j
// of a load at offset k holds the n-gram at position 4j+k. Its table entry belongs k bytes further
// on in the result than the lane does, so the top k bytes of the entry go to the next lane.

#include "go_asm.h"
#include "textflag.h"

// GRAMS gives v the table entries of the n-grams at offset, and at every fourth byte after it.
#define GRAMS(offset, v) \
	VPAND      offset(SI), Y12, Y0; \
	VPMULLD    Y13, Y0, Y0; \
	VPSRLD     $17, Y0, Y0; \
	VPAND      Y14, Y0, Y0; \
	VPCMPEQD   Y7, Y7, Y7; \
	VPXOR      v, v, v; \
	VPGATHERDD Y7, (BX)(Y0*4), v

// MERGE_GRAMS moves the entries in v up by some bits: Y1 gets what stays in each lane, and Y5 what leaves it.
#define MERGE_GRAMS(bits, v) \
	VPSLLD $bits, v, Y0; \
	VPSRLD $(32-bits), v, v; \
	VPOR   Y0, Y1, Y1; \
	VPOR   v, Y5, Y5

// func findCandidates(w *Factors, batch string, before uint64, candidates *[candidateBatch]uint64) (nonZero, after uint64)
TEXT ·findCandidates(SB), NOSPLIT, $0-56
	CMPB         ·useVector(SB), $0
	JEQ          portable
	MOVQ         w+0(FP), AX
	MOVQ         batch_base+8(FP), SI
	MOVQ         batch_len+16(FP), R10
	MOVQ         candidates+32(FP), DI
	SHRQ         $3, R10
	MOVQ         Factors_Grams(AX), BX
	MOVQ         (Factors_Grams+8)(AX), DX
	DECQ         DX
	VMOVD        DX, X14
	VPBROADCASTD X14, Y14
	VPBROADCASTD Factors_Multiplier(AX), Y13
	VPBROADCASTD Factors_GramMask(AX), Y12
	MOVQ         before+24(FP), DX
	VMOVD        DX, X6
	VPBROADCASTD X6, Y6
	VPCMPEQD     Y11, Y11, Y11
	XORL         CX, CX
	XORL         R12, R12

block:
	GRAMS(0, Y1)
	GRAMS(2, Y2)
	VPXOR Y5, Y5, Y5
	MERGE_GRAMS(16, Y2)
	CMPQ  Factors_Stride(AX), $1
	JNE   merged
	GRAMS(1, Y3)
	GRAMS(3, Y4)
	MERGE_GRAMS(8, Y3)
	MERGE_GRAMS(24, Y4)

merged:
	VPERM2I128 $0x21, Y5, Y6, Y0
	VPALIGNR   $12, Y0, Y5, Y0
	VMOVDQA    Y5, Y6
	VPOR       Y0, Y1, Y1
	VPCMPEQQ   Y11, Y1, Y0
	VPXOR      Y11, Y1, Y1
	VMOVDQU    Y1, (DI)(CX*8)
	VMOVMSKPD  Y0, DX
	XORL       $15, DX
	SHLXQ      CX, DX, DX
	ORQ        DX, R12
	ADDQ       $32, SI
	ADDQ       $4, CX
	CMPQ       CX, R10
	JLT        block

	VEXTRACTI128 $1, Y6, X6
	VPEXTRD      $3, X6, DX
	VZEROUPPER
	MOVQ         R12, nonZero+40(FP)
	MOVQ         DX, after+48(FP)
	RET

portable:
	JMP ·findCandidatesPortable(SB)
