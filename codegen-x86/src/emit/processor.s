# `processor.rs` fills in the words in capitals.
	.section .bss.ANSWERS,"awG",@nobits,ASK,comdat
	.balign 32
	.weak ANSWERS
	.hidden ANSWERS
	.type ANSWERS, @object
	.size ANSWERS, 32
ANSWERS:
	.zero 32
# A program's own constructors have priorities from 101.
	.section .init_array.00100,"awG",@init_array,ASK,comdat
	.balign 8
	.quad ASK
	.section .text.ASK,"axG",@progbits,ASK,comdat
	.weak ASK
	.hidden ASK
	.type ASK, @function
ASK:
	.cfi_startproc
	endbr64
	# Every x86-64 has some bit in the second word, so that tells whether we have asked.
	cmpl $0, ANSWERS+4(%rip)
	jne 5f
	pushq %rbx
	.cfi_adjust_cfa_offset 8
	.cfi_offset %rbx, -16
	# Leaf 0 gives the last leaf, and the vendor's name. They wait in the red zone.
	xorl %eax, %eax
	cpuid
	movl %eax, -4(%rsp)
	movl %ebx, -8(%rsp)
	movl $1, %eax
	cpuid
	movl %ecx, %r8d
	movl %edx, %r9d
	xorl %r10d, %r10d
	xorl %r11d, %r11d
	xorl %edi, %edi
	xorl %esi, %esi
	cmpl $7, -4(%rsp)
	jb 1f
	movl $7, %eax
	xorl %ecx, %ecx
	cpuid
	movl %ebx, %r10d
	movl %ecx, %r11d
	movl %edx, %edi
	testl %eax, %eax
	je 1f
	movl $7, %eax
	movl $1, %ecx
	cpuid
	movl %eax, %esi
1:
	# Which registers the system saves. Only if OSXSAVE is set may that be asked.
	xorl %eax, %eax
	btl $27, %r8d
	jnc 2f
	xorl %ecx, %ecx
	xgetbv
2:
	notl %eax
	movl %eax, -4(%rsp)
	movl $0x80000001, %eax
	cpuid
	testb $0x06, -4(%rsp)
	je 3f
	WITHDRAW_YMM
3:
	testb $0xe6, -4(%rsp)
	je 4f
	WITHDRAW_ZMM
4:
	# "Genu" and "Auth".
	xorl %ebx, %ebx
	cmpl $0x756e6547, -8(%rsp)
	sete %bl
	cmpl $0x68747541, -8(%rsp)
	sete %bh
	STORE
	popq %rbx
	.cfi_adjust_cfa_offset -8
	.cfi_restore %rbx
5:
	ret
	.cfi_endproc
	.size ASK, .-ASK
