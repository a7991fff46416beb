//go:build !purego && gc

// The AVX2 version of findCandidatesPortable. It hashes each sample in an ordinary register, and
// inserts its table entry into a vector. That is faster than a gather, which is slow on AMD's
// processors and on many of Intel's, and it allows n-grams of up to eight bytes.
//
// Element j of the k-th vector of a block holds the entry of sample 4j+k. Each vector is then moved up
// by k bytes, which puts all the bytes that concern one candidate in the same place.

#include "go_asm.h"
#include "textflag.h"

// HASH_GRAM gives AX the hash of the n-gram at offset.
#define HASH_GRAM(offset) \
	ANDNQ (offset)(R15), R8, AX; \
	IMULQ R9, AX; \
	SHRXQ R11, AX, AX

// ENTRIES gives v the table entries of samples k, k+4, k+8 and k+12, with the open bits set.
#define ENTRIES(k, stride, v) \
	HASH_GRAM(k*stride); \
	VMOVD   (BX)(AX*4), v; \
	HASH_GRAM((k+4)*stride); \
	VPINSRD $1, (BX)(AX*4), v, v; \
	HASH_GRAM((k+8)*stride); \
	VPINSRD $2, (BX)(AX*4), v, v; \
	HASH_GRAM((k+12)*stride); \
	VPINSRD $3, (BX)(AX*4), v, v; \
	VPOR    X12, v, v

// COPY_END copies the 16 bytes that begin back bytes before the end of the text, or else its first
// 16. SI points to the text and R13 to its end, and a byte's copy lies R14 bytes from the byte.
#define COPY_END(back) \
	LEAQ    -back(R13), AX; \
	CMPQ    AX, SI; \
	CMOVQLT SI, AX; \
	VMOVDQU (AX), X0; \
	VMOVDQU X0, (AX)(R14*1)

// PICK_SOURCE points R15 to the bytes at SI: in the text itself up to R13, and then in the copy of its end.
#define PICK_SOURCE \
	LEAQ    (SI)(R14*1), R15; \
	CMPQ    SI, R13; \
	CMOVQLE SI, R15

// MERGE_ENTRIES looks up the k-th vector of a block, and ANDs it into X1. The vector before holds the
// k-th vector of the block before, whose top k bytes belong to this block.
#define MERGE_ENTRIES(k, stride, before) \
	ENTRIES(k, stride, X2); \
	VPALIGNR $(16-k), before, X2, X0; \
	VMOVDQA  X2, before; \
	VPAND    X0, X1, X1

// GRAM_BLOCK computes two words of candidates from R15, and moves SI past their 16 samples.
#define GRAM_BLOCK(stride) \
	ENTRIES(0, stride, X1); \
	MERGE_ENTRIES(1, stride, X3); \
	MERGE_ENTRIES(2, stride, X4); \
	MERGE_ENTRIES(3, stride, X5); \
	VMOVDQU   X1, (DI)(CX*8); \
	VPCMPEQQ  X11, X1, X0; \
	VMOVMSKPD X0, DX; \
	XORL      $3, DX; \
	SHLXQ     CX, DX, DX; \
	ORQ       DX, R12; \
	ADDQ      $2, CX; \
	ADDQ      $(16*stride), SI; \
	CMPQ      SI, R10

// func findCandidates(t *GramTable, s string, size int, candidates []uint64) (nonZero uint64, isASCII bool)
TEXT ·findCandidates(SB), NOSPLIT, $0-65
	CMPB ·useVector(SB), $0
	JEQ  portable
	JMP  lookUpGrams<>(SB)

portable:
	JMP ·findCandidatesPortable(SB)

// The frame holds the last 80 bytes of the text, and then 96 zeros. A block that would reach past the
// end of the text is read from there. The copy is made first, so that it is in the cache by then.
TEXT lookUpGrams<>(SB), NOSPLIT, $176-65
	MOVQ         s_base+8(FP), SI
	MOVQ         s_len+16(FP), R13
	ADDQ         SI, R13
	LEAQ         80(SP), R14
	SUBQ         R13, R14
	VPXOR        X7, X7, X7                     // later the OR of all bytes of text
	VMOVDQU      X7, 80(SP)
	VMOVDQU      X7, 96(SP)
	VMOVDQU      X7, 112(SP)
	VMOVDQU      X7, 128(SP)
	VMOVDQU      X7, 144(SP)
	VMOVDQU      X7, 160(SP)
	COPY_END(16)
	COPY_END(32)
	COPY_END(48)
	MOVQ         t+0(FP), AX
	MOVQ         size+24(FP), R10
	MOVQ         candidates_base+32(FP), DI
	ADDQ         SI, R10
	MOVQ         GramTable_Entries(AX), BX
	LZCNTQ       (GramTable_Entries+8)(AX), R11
	INCL         R11
	MOVQ         GramTable_Mask(AX), R8
	NOTQ         R8
	MOVQ         GramTable_Multiplier(AX), R9
	VPBROADCASTD GramTable_Open(AX), X12
	VPXOR        X11, X11, X11
	VPXOR        X3, X3, X3
	VPXOR        X4, X4, X4
	VPXOR        X5, X5, X5
	XORL         CX, CX
	XORL         R12, R12
	CMPQ         GramTable_Stride(AX), $2
	LEAQ         -24(R13), R13                  // a block reads 16*stride+8 bytes
	JLT          stride1
	LEAQ         -16(R13), R13
	JEQ          stride2
	COPY_END(24)                                // R13 is now 40 bytes before the end
	COPY_END(40)
	SUBQ         $32, R13

stride4:
	PICK_SOURCE
	VPOR (R15), X7, X7
	VPOR 16(R15), X7, X7
	VPOR 32(R15), X7, X7
	VPOR 48(R15), X7, X7
	GRAM_BLOCK(4)
	JCS  stride4
	JMP  done

stride2:
	PICK_SOURCE
	VPOR (R15), X7, X7
	VPOR 16(R15), X7, X7
	GRAM_BLOCK(2)
	JCS  stride2
	JMP  done

stride1:
	PICK_SOURCE
	VPOR (R15), X7, X7
	GRAM_BLOCK(1)
	JCS  stride1

done:
	PICK_SOURCE
	VPOR      (R15), X7, X7
	VPMOVMSKB X7, AX
	TESTL     AX, AX
	SETEQ     isASCII+64(FP)
	MOVQ      R12, nonZero+56(FP)
	RET

// countNewlines adds up comparisons in vectors, where strings.Count moves each to an ordinary register.
//
// func countNewlines(s string) int
TEXT ·countNewlines(SB), NOSPLIT, $0-24
	MOVQ         s_len+8(FP), BX
	CMPB         ·useVector(SB), $0
	JEQ          portable
	CMPQ         BX, $128
	JLT          portable
	MOVQ         s_base+0(FP), SI
	MOVL         $10, AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	VPXOR        Y5, Y5, Y5 // zero
	VPXOR        Y6, Y6, Y6 // four sums

blocks:
	VPCMPEQB (SI), Y0, Y1
	VPCMPEQB 32(SI), Y0, Y2
	VPCMPEQB 64(SI), Y0, Y3
	VPCMPEQB 96(SI), Y0, Y4
	VPADDB   Y2, Y1, Y1
	VPADDB   Y4, Y3, Y3
	VPADDB   Y3, Y1, Y1
	VPABSB   Y1, Y1 // each newline has counted as -1
	VPSADBW  Y5, Y1, Y1
	VPADDQ   Y1, Y6, Y6
	ADDQ     $128, SI
	SUBQ     $128, BX
	CMPQ     BX, $128
	JGE      blocks

	VEXTRACTI128 $1, Y6, X1
	VPADDQ       X1, X6, X6
	VMOVQ        X6, AX
	VPEXTRQ      $1, X6, DX
	ADDQ         DX, AX

	// The last BX bytes are read from the end, 32 at a time. A shift drops the bytes before them.
tail:
	VPCMPEQB  -32(SI)(BX*1), Y0, Y1
	VPMOVMSKB Y1, DX
	SUBQ      $32, BX
	JLE       last
	POPCNTL   DX, DX
	ADDQ      DX, AX
	JMP       tail

last:
	NEGQ    BX
	SHRXQ   BX, DX, DX
	POPCNTL DX, DX
	ADDQ    DX, AX
	VZEROUPPER
	MOVQ    AX, ret+16(FP)
	RET

portable:
	JMP ·countNewlinesPortable(SB)
