// A register holds one number of all four lanes. Sums are in the order of package geom, and no product is fused
// with one, so the bits are the same. In "VSUBPD b, a, c", c is a - b.

#include "go_asm.h"
#include "textflag.h"

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8
DATA noSign<>(SB)/8, $0x7fffffffffffffff
GLOBL noSign<>(SB), RODATA|NOPTR, $8

// ROW sets Y3 to one coordinate of the direction (Y0, Y1, Y2) under the Affine at SI.
#define ROW(row) \
	VMULPD (Affine_X+row)(SI), Y0, Y3; \
	VMULPD (Affine_Y+row)(SI), Y1, Y4; \
	VADDPD Y4, Y3, Y3; \
	VMULPD (Affine_Z+row)(SI), Y2, Y4; \
	VADDPD Y4, Y3, Y3

// DIRECTION stores that direction in a column of the Affine at DI.
#define DIRECTION(column) \
	ROW(Vec3_X); VMOVUPD Y3, (column+Vec3_X)(DI); \
	ROW(Vec3_Y); VMOVUPD Y3, (column+Vec3_Y)(DI); \
	ROW(Vec3_Z); VMOVUPD Y3, (column+Vec3_Z)(DI)

// ORIGIN_ROW stores one coordinate of that point as the origin of the Affine at DI.
#define ORIGIN_ROW(row) \
	ROW(row); \
	VADDPD  (Affine_O+row)(SI), Y3, Y3; \
	VMOVUPD Y3, (Affine_O+row)(DI)

#define ORIGIN ORIGIN_ROW(Vec3_X); ORIGIN_ROW(Vec3_Y); ORIGIN_ROW(Vec3_Z)

// BROADCAST loads the geom.Vec3 at an offset from AX into every lane of (Y0, Y1, Y2).
#define BROADCAST(offset) \
	VBROADCASTSD (offset+0)(AX), Y0; \
	VBROADCASTSD (offset+8)(AX), Y1; \
	VBROADCASTSD (offset+16)(AX), Y2

// func mulAVX(m, a *Affine, b *geom.Affine)
TEXT ·mulAVX(SB), NOSPLIT, $0-24
	MOVQ m+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), AX
	BROADCAST(0)
	DIRECTION(Affine_X)
	BROADCAST(24)
	DIRECTION(Affine_Y)
	BROADCAST(48)
	DIRECTION(Affine_Z)
	BROADCAST(72)
	ORIGIN
	VZEROUPPER
	RET

// SCALE multiplies (Y0, Y1, Y2) by one coordinate of the Vec3 at DX.
#define SCALE(row) \
	VMULPD row(DX), Y0, Y0; \
	VMULPD row(DX), Y1, Y1; \
	VMULPD row(DX), Y2, Y2

// func childAVX(m, parent *Affine, t *Vec3, q *Quat, s *Vec3)
TEXT ·childAVX(SB), NOSPLIT, $0-40
	MOVQ m+0(FP), DI
	MOVQ parent+8(FP), SI
	MOVQ t+16(FP), BX
	MOVQ q+24(FP), CX
	MOVQ s+32(FP), DX

	// (Y0, Y1, Y2) = twice the quaternion's vector
	VMOVUPD Vec3_X(CX), Y0
	VMOVUPD Vec3_Y(CX), Y1
	VMOVUPD Vec3_Z(CX), Y2
	VADDPD  Y0, Y0, Y0
	VADDPD  Y1, Y1, Y1
	VADDPD  Y2, Y2, Y2

	VMULPD       Vec3_X(CX), Y0, Y5  // xx
	VMULPD       Vec3_Y(CX), Y1, Y6  // yy
	VMULPD       Vec3_Z(CX), Y2, Y7  // zz
	VMULPD       Vec3_X(CX), Y1, Y8  // xy
	VMULPD       Vec3_X(CX), Y2, Y9  // xz
	VMULPD       Vec3_Y(CX), Y2, Y10 // yz
	VMULPD       Quat_W(CX), Y0, Y11 // wx
	VMULPD       Quat_W(CX), Y1, Y12 // wy
	VMULPD       Quat_W(CX), Y2, Y13 // wz
	VBROADCASTSD one<>(SB), Y14

	// 1 - (yy + zz), xy + wz, xz - wy
	VADDPD Y7, Y6, Y0
	VSUBPD Y0, Y14, Y0
	VADDPD Y13, Y8, Y1
	VSUBPD Y12, Y9, Y2
	SCALE(Vec3_X)
	DIRECTION(Affine_X)

	// xy - wz, 1 - (xx + zz), yz + wx
	VSUBPD Y13, Y8, Y0
	VADDPD Y7, Y5, Y1
	VSUBPD Y1, Y14, Y1
	VADDPD Y11, Y10, Y2
	SCALE(Vec3_Y)
	DIRECTION(Affine_Y)

	// xz + wy, yz - wx, 1 - (xx + yy)
	VADDPD Y12, Y9, Y0
	VSUBPD Y11, Y10, Y1
	VADDPD Y6, Y5, Y2
	VSUBPD Y2, Y14, Y2
	SCALE(Vec3_Z)
	DIRECTION(Affine_Z)

	VMOVUPD Vec3_X(BX), Y0
	VMOVUPD Vec3_Y(BX), Y1
	VMOVUPD Vec3_Z(BX), Y2
	ORIGIN
	VZEROUPPER
	RET

// GAP sets (x, y, z) to a column of the Affine at SI, less that of the one at DX.
#define GAP(column, x, y, z) \
	VMOVUPD (column+Vec3_X)(SI), x; VSUBPD (column+Vec3_X)(DX), x, x; \
	VMOVUPD (column+Vec3_Y)(SI), y; VSUBPD (column+Vec3_Y)(DX), y, y; \
	VMOVUPD (column+Vec3_Z)(SI), z; VSUBPD (column+Vec3_Z)(DX), z, z

// DOT sets sum to the scalar product of (Y0, Y1, Y2) and (x, y, z). It overwrites Y4.
#define DOT(x, y, z, sum) \
	VMULPD x, Y0, sum; \
	VMULPD y, Y1, Y4; VADDPD Y4, sum, sum; \
	VMULPD z, Y2, Y4; VADDPD Y4, sum, sum

// FARTHER sets out to p·p + 2|p·Z|, where p is the origin (Y5, Y6, Y7) plus or less (x, y, z), and Z is at BX.
#define FARTHER(OP, x, y, z, out) \
	OP x, Y5, Y0; OP y, Y6, Y1; OP z, Y7, Y2; \
	DOT(Vec3_X(BX), Vec3_Y(BX), Vec3_Z(BX), Y3); \
	VBROADCASTSD noSign<>(SB), Y4; \
	VANDPD       Y4, Y3, Y3; \
	VADDPD       Y3, Y3, Y3; \
	DOT(Y0, Y1, Y2, out); \
	VADDPD Y3, out, out

// MAX sets b to the larger of a and b, or to NaN if either is, as Go's max does. It overwrites Y4.
#define MAX(a, b) \
	VCMPPD $3, a, b, Y4; \
	VMAXPD a, b, b; \
	VORPD  Y4, b, b

// func cubeGapAVX(f *Floats, a, b *Affine)
TEXT ·cubeGapAVX(SB), NOSPLIT, $96-24
	MOVQ f+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX

	// Z goes on the stack, for want of registers.
	LEAQ    z-96(SP), BX
	GAP(Affine_Z, Y0, Y1, Y2)
	VMOVUPD Y0, Vec3_X(BX)
	VMOVUPD Y1, Vec3_Y(BX)
	VMOVUPD Y2, Vec3_Z(BX)

	// (Y8, Y9, Y10) = X + Y, and (Y11, Y12, Y13) = X - Y
	GAP(Affine_X, Y0, Y1, Y2)
	GAP(Affine_Y, Y5, Y6, Y7)
	VADDPD Y5, Y0, Y8
	VADDPD Y6, Y1, Y9
	VADDPD Y7, Y2, Y10
	VSUBPD Y5, Y0, Y11
	VSUBPD Y6, Y1, Y12
	VSUBPD Y7, Y2, Y13

	GAP(Affine_O, Y5, Y6, Y7)
	FARTHER(VADDPD, Y8, Y9, Y10, Y14)
	FARTHER(VSUBPD, Y8, Y9, Y10, Y8)
	MAX(Y8, Y14)
	FARTHER(VADDPD, Y11, Y12, Y13, Y8)
	MAX(Y8, Y14)
	FARTHER(VSUBPD, Y11, Y12, Y13, Y8)
	MAX(Y8, Y14)

	VMOVUPD Vec3_X(BX), Y0
	VMOVUPD Vec3_Y(BX), Y1
	VMOVUPD Vec3_Z(BX), Y2
	DOT(Y0, Y1, Y2, Y3)
	VADDPD  Y3, Y14, Y14
	VSQRTPD Y14, Y14
	VMOVUPD Y14, (DI)
	VZEROUPPER
	RET

// AXIS sets square to that of a column of the gap, and (x, y, z) to the column times the number at an offset from AX.
#define AXIS(column, offset, square, x, y, z) \
	GAP(column, Y0, Y1, Y2); \
	DOT(Y0, Y1, Y2, square); \
	VBROADCASTSD offset(AX), Y4; \
	VMULPD Y4, Y0, x; VMULPD Y4, Y1, y; VMULPD Y4, Y2, z

// ADD_POINT adds (Y0, Y1, Y2) to (Y5, Y6, Y7).
#define ADD_POINT VADDPD Y0, Y5, Y5; VADDPD Y1, Y6, Y6; VADDPD Y2, Y7, Y7

// func ballGapAVX(f *Floats, a, b *Affine, centre *geom.Vec3, share, lever float64)
TEXT ·ballGapAVX(SB), NOSPLIT, $0-48
	MOVQ f+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ centre+24(FP), AX

	// Y8 = |D|², and (Y5, Y6, Y7) = D·centre but for D's origin
	AXIS(Affine_X, 0, Y8, Y5, Y6, Y7)
	AXIS(Affine_Y, 8, Y3, Y0, Y1, Y2)
	VADDPD Y3, Y8, Y8
	ADD_POINT
	AXIS(Affine_Z, 16, Y3, Y0, Y1, Y2)
	VADDPD Y3, Y8, Y8
	ADD_POINT

	// Y3 = |D·centre|²
	GAP(Affine_O, Y0, Y1, Y2)
	VADDPD Y5, Y0, Y0
	VADDPD Y6, Y1, Y1
	VADDPD Y7, Y2, Y2
	DOT(Y0, Y1, Y2, Y3)

	VBROADCASTSD share+32(FP), Y0
	VMULPD       Y0, Y0, Y0
	VMULPD       Y0, Y3, Y3
	VBROADCASTSD lever+40(FP), Y1
	VMULPD       Y1, Y1, Y1
	VMULPD       Y1, Y8, Y8
	VSQRTPD      Y3, Y3
	VSQRTPD      Y8, Y8
	VADDPD       Y8, Y3, Y3
	VMOVUPD      Y3, (DI)
	VZEROUPPER
	RET

// WIDEN grows one coordinate of the Box at DI to hold the cube of the Affine at SI. Y5 is noSign.
#define WIDEN(row) \
	VANDPD  (Affine_X+row)(SI), Y5, Y0; \
	VANDPD  (Affine_Y+row)(SI), Y5, Y1; \
	VANDPD  (Affine_Z+row)(SI), Y5, Y2; \
	VADDPD  Y1, Y0, Y0; \
	VADDPD  Y2, Y0, Y0; \
	VMOVUPD (Affine_O+row)(SI), Y1; \
	VSUBPD  Y0, Y1, Y2; \
	VADDPD  Y0, Y1, Y3; \
	VMINPD  (Box_Min+row)(DI), Y2, Y2; \
	VMAXPD  (Box_Max+row)(DI), Y3, Y3; \
	VMOVUPD Y2, (Box_Min+row)(DI); \
	VMOVUPD Y3, (Box_Max+row)(DI)

// func addCubeAVX(b *Box, m *Affine)
TEXT ·addCubeAVX(SB), NOSPLIT, $0-16
	MOVQ         b+0(FP), DI
	MOVQ         m+8(FP), SI
	VBROADCASTSD noSign<>(SB), Y5
	WIDEN(Vec3_X)
	WIDEN(Vec3_Y)
	WIDEN(Vec3_Z)
	VZEROUPPER
	RET
