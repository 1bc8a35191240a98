// A parser that builds a tree of interfaces, and reports errors by panic.

package main

import "fmt"

type expr interface{ eval() int }

type number int

type binary struct {
	op          byte
	left, right expr
}

func (n number) eval() int { return int(n) }

func (b *binary) eval() int {
	l, r := b.left.eval(), b.right.eval()
	switch b.op {
	case '+':
		return l + r
	case '*':
		return l * r
	}
	return l / r
}

type parser struct{ text string }

func (p *parser) next() (c byte) { c = p.text[0]; p.text = p.text[1:]; return }

func (p *parser) atom() expr {
	c := p.next()
	if c == '(' {
		defer p.next()
		return p.sum()
	}
	return number(c - '0')
}

func (p *parser) sum() expr {
	e := p.atom()
	for p.text != "" && p.text[0] != ')' {
		e = &binary{p.next(), e, p.atom()}
	}
	return e
}

func run(s string) (n int, err any) {
	defer func() { err = recover() }()
	return (&parser{s}).sum().eval(), nil
}

func main() {
	fmt.Println(run("2*(3+4)"))
	fmt.Println(run("1/0"))
	fmt.Println(run("1+"))
}
