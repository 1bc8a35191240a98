// Package fmt turns values into text. This file reads formats, fmt_value.go takes values apart, and
// fmt_scalar.go writes numbers and strings.
package fmt

import "errors"

// A Stringer says how it is to be printed.
type Stringer interface{ String() string }

type printer struct {
	text    []byte
	wrapped error // The operand of %w.
	verb    rune
	flags
}

// What stands between a % and its verb.
type flags struct {
	plus, minus, sharp, space, zero bool
	hasPrecision                    bool
	width, precision                int
}

func (p *printer) write(s string) { p.text = append(p.text, s...) }

func Print(a ...any) (int, error)                 { return output(Sprint(a...)) }
func Println(a ...any) (int, error)               { return output(Sprintln(a...)) }
func Printf(format string, a ...any) (int, error) { return output(Sprintf(format, a...)) }

func output(s string) (written int, err error) {
	if written = writeAll(1, s); written < len(s) {
		err = errors.New("cannot write to standard output")
	}
	return
}

// Sprint puts a space between two operands if neither is a string.
func Sprint(a ...any) string {
	p, wasString := printer{verb: 'v'}, true
	for i := range a {
		t := (*boxed)(pointer(&a[i])).of
		isString := t != nil && t.kind == kindString
		if !isString && !wasString {
			p.write(" ")
		}
		p.operand(a[i])
		wasString = isString
	}
	return string(p.text)
}

func Sprintln(a ...any) string {
	p := printer{verb: 'v'}
	for i := range a {
		if i > 0 {
			p.write(" ")
		}
		p.operand(a[i])
	}
	p.write("\n")
	return string(p.text)
}

func Sprintf(format string, a ...any) string {
	var p printer
	p.format(format, a)
	return string(p.text)
}

type wrapError struct {
	msg string
	err error
}

func (e *wrapError) Error() string { return e.msg }
func (e *wrapError) Unwrap() error { return e.err }

func Errorf(format string, a ...any) error {
	var p printer
	if p.format(format, a); p.wrapped != nil {
		return &wrapError{string(p.text), p.wrapped}
	}
	return errors.New(string(p.text))
}

// A reader goes through a format and its operands together.
type reader struct {
	format   string
	operands []any
}

func (r *reader) eat(c byte) bool {
	if r.format == "" || r.format[0] != c {
		return false
	}
	r.format = r.format[1:]
	return true
}

func (r *reader) operand() (next any) {
	next, r.operands = r.operands[0], r.operands[1:]
	return
}

func (r *reader) number() (n int) {
	if len(r.operands) > 0 && r.eat('*') {
		n, _ = r.operand().(int)
	}
	for ; r.format != "" && r.format[0]-'0' < 10; r.format = r.format[1:] {
		n = 10*n + int(r.format[0]-'0')
	}
	return
}

func (r *reader) flags() (f flags) {
	for {
		switch {
		case r.eat('+'):
			f.plus = true
		case r.eat('-'):
			f.minus = true
		case r.eat('#'):
			f.sharp = true
		case r.eat(' '):
			f.space = true
		case r.eat('0'):
			f.zero = true
		default:
			if f.width = r.number(); f.width < 0 {
				f.width, f.minus = -f.width, true
			}
			if r.eat('.') {
				f.precision = r.number()
				f.hasPrecision = f.precision >= 0
			}
			f.zero = f.zero && !f.minus
			return
		}
	}
}

func (p *printer) format(format string, a []any) {
	r := reader{format, a}
	for r.format != "" {
		if r.eat('%') {
			p.directive(&r)
		} else {
			p.write(r.format[:1])
			r.format = r.format[1:]
		}
	}
	p.flags, p.verb = flags{}, 'v'
	for separator := "%!(EXTRA "; len(r.operands) > 0; separator = ", " {
		p.write(separator)
		if p.withType(r.operand()); len(r.operands) == 0 {
			p.write(")")
		}
	}
}

func (p *printer) directive(r *reader) {
	if p.flags = r.flags(); r.format == "" {
		p.write("%!(NOVERB)")
		return
	}
	verb, size := decodeRune(r.format, 0)
	p.verb, r.format = verb, r.format[size:]
	switch {
	case verb == '%':
		p.write("%")
	case len(r.operands) == 0:
		p.write("%!" + string(verb) + "(MISSING)")
	default:
		operand := r.operand()
		if err, ok := operand.(error); ok && verb == 'w' {
			p.wrapped, p.verb = err, 'v'
		}
		p.operand(operand)
	}
}
