#define SYS_madvise 28
#define MADV_HUGEPAGE 14
#define PAGE 4096

// It is only advice, so the result is ignored.
#define ADVISE_FRAME(size) \
	LEAQ PAGE(SP), DI; \
	ANDQ $-PAGE, DI; \
	MOVQ $(size-2*PAGE), SI; \
	MOVQ $MADV_HUGEPAGE, DX; \
	MOVQ $SYS_madvise, AX; \
	SYSCALL

// The sizes are a little under powers of two, to which stacks are rounded up.

// func adviseSmallFrame()
TEXT ·adviseSmallFrame(SB), 0, $67000000-0
	ADVISE_FRAME(67000000)
	RET

// func adviseLargeFrame()
TEXT ·adviseLargeFrame(SB), 0, $268000000-0
	ADVISE_FRAME(268000000)
	RET
