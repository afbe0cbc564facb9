#include "go_asm.h"
#include "textflag.h"

// func packAVX(dst, words, earlier []byte, table *[256]layout) (used int)
TEXT ·packAVX(SB), NOSPLIT, $0-88
	MOVQ  dst_base+0(FP), DI
	MOVQ  words_base+24(FP), SI
	MOVQ  words_len+32(FP), CX
	MOVQ  earlier_base+48(FP), DX
	MOVQ  table+72(FP), R8
	XORQ  R9, R9     // offset in words and earlier
	VPXOR X7, X7, X7
	JMP   test

group:
	// X0 = the differences, with their signs in the lowest bit
	VMOVDQU (SI)(R9*1), X0
	VPSUBD  (DX)(R9*1), X0, X0
	VPSRAD  $31, X0, X1
	VPADDD  X0, X0, X0
	VPXOR   X1, X0, X0

	// X1, X2, X3 = which of them fit in 0, 1 and 3 bytes
	VPCMPEQD X7, X0, X1
	VPSRLD   $8, X0, X2
	VPCMPEQD X7, X2, X2
	VPSRLD   $24, X0, X3
	VPCMPEQD X7, X3, X3

	// AX = the control byte. A code counts those three, so its low bit is their parity and its high bit is X2.
	VPXOR     X2, X1, X1
	VPXOR     X3, X1, X1
	VMOVMSKPS X1, AX
	VMOVMSKPS X2, BX
	SHLL      $4, BX
	ORL       BX, AX

	MOVB    AX, (DI)
	IMUL3L  $layout__size, AX, AX
	VPSHUFB layout_picks(R8)(AX*1), X0, X0
	MOVQ    layout_size(R8)(AX*1), BX
	VMOVDQU X0, 1(DI)
	LEAQ    1(DI)(BX*1), DI
	ADDQ    $16, R9

test:
	CMPQ R9, CX
	JLT  group
	SUBQ dst_base+0(FP), DI
	MOVQ DI, used+80(FP)
	RET
