        .text
        .globl countdown
countdown:
        jmp .Ltest
.Lbody:
        decl %edi
.Ltest:
        testl %edi, %edi
        jne .Lbody
        ret
