// Numbers and strings. Each method gives false if the verb does not suit its type.

package fmt

func strtod(text pointer, end pointer) float64

func repeat(s string, count int) (all string) {
	for ; count > 0; count-- {
		all += s
	}
	return
}

// pad writes s, filled out to the width.
func (p *printer) pad(s string) {
	missing := p.width
	for range s {
		missing--
	}
	switch {
	case p.minus:
		p.write(s + repeat(" ", missing))
	case p.zero:
		p.write(repeat("0", missing) + s)
	default:
		p.write(repeat(" ", missing) + s)
	}
}

// number writes a sign, a prefix and digits. Any zeros that fill it out come just before the digits.
func (p *printer) number(isNegative bool, prefix, digits string, fillsWithZeros bool) {
	sign := ""
	switch {
	case isNegative:
		sign = "-"
	case p.plus && p.verb != 'v':
		sign = "+"
	case p.space:
		sign = " "
	}
	if fillsWithZeros {
		digits = repeat("0", p.width-len(sign)-len(digits)) + digits
	}
	if text := sign + prefix + digits; p.minus {
		p.pad(text)
	} else {
		p.write(repeat(" ", p.width-len(text)) + text)
	}
}

// inCase makes the letters of s capitals if the verb is one.
func (p *printer) inCase(s string) string {
	b := []byte(s)
	for i := range b {
		if p.verb < 'a' && b[i] >= 'a' {
			b[i] -= 'a' - 'A'
		}
	}
	return string(b)
}

func hexadecimal(n uint64, least int) string {
	text := digits(n, 16)
	return repeat("0", least-len(text)) + text
}

func (p *printer) boolean(b bool) bool {
	switch {
	case p.verb != 'v' && p.verb != 't':
		return false
	case b:
		p.pad("true")
	default:
		p.pad("false")
	}
	return true
}

func (p *printer) integer(n uint64, isSigned bool) bool {
	base, prefix := uint64(10), ""
	switch p.verb {
	case 'v', 'd':
		if p.isSource() && !isSigned {
			base, prefix = 16, "0x"
		}
	case 'b':
		base, prefix = 2, "0b"
	case 'o':
		base, prefix = 8, "0"
	case 'x', 'X':
		base, prefix = 16, p.inCase("0x")
	case 'c':
		p.pad(stringOfRune(int64(n)))
		return true
	case 'q':
		p.pad(quote(stringOfRune(int64(n)), '\''))
		return true
	case 'U':
		p.pad("U+" + p.inCase(hexadecimal(n, 4)))
		return true
	default:
		return false
	}
	isNegative := isSigned && int64(n) < 0
	if isNegative {
		n = -n
	}
	if !p.sharp {
		prefix = ""
	}
	text := p.inCase(digits(n, base))
	p.number(isNegative, prefix, repeat("0", p.precision-len(text))+text, p.zero && !p.hasPrecision)
	return true
}

func (p *printer) float(x float64, size int) bool {
	isNegative, precision, text := x == x && isNegative(x), 6, ""
	if isNegative {
		x = -x
	}
	if p.hasPrecision {
		precision = p.precision
	}
	switch verb := p.verb | ('a' - 'A'); {
	case verb != 'e' && verb != 'f' && verb != 'g' && p.verb != 'v':
		return false
	case x != x:
		text = "NaN"
	case x-x != 0 && !isNegative && (!p.plus || p.verb == 'v') && !p.space:
		text = "+Inf"
	case x-x != 0:
		text = "Inf"
	case verb == 'e' || verb == 'f':
		text = p.inCase(floatText(x, int(verb), precision))
	default:
		text = p.inCase(p.compact(x, size))
	}
	p.number(isNegative, "", text, p.zero && x-x == 0)
	return true
}

// compact is %g. Without a precision it uses the fewest digits that read back as the same number.
func (p *printer) compact(x float64, size int) string {
	count, largest := p.precision, p.precision
	if !p.hasPrecision {
		for count = 1; !readsBack(floatText(x, 'e', count-1), x, size); {
			count++
		}
		largest = 6
	} else if count == 0 {
		count, largest = 1, 1
	}
	figures, exponent, suffix := split(floatText(x, 'e', count-1))
	if exponent < -4 || exponent >= largest {
		return withPoint(figures, 1) + suffix
	}
	if exponent < 0 {
		return "0." + repeat("0", -exponent-1) + figures
	}
	return withPoint(figures+repeat("0", exponent+1-len(figures)), exponent+1)
}

func readsBack(text string, x float64, size int) bool {
	read := strtod(dataOf(text+"\x00"), nil)
	return read == x || size == 4 && float32(read) == float32(x)
}

// split takes "1.250e+03" to "125", 3 and "e+03".
func split(text string) (figures string, exponent int, suffix string) {
	for suffix = text; suffix[0] != 'e'; suffix = suffix[1:] {
		if suffix[0] != '.' {
			figures += suffix[:1]
		}
	}
	for len(figures) > 1 && figures[len(figures)-1] == '0' {
		figures = figures[:len(figures)-1]
	}
	return figures, int(strtod(dataOf(suffix[1:]+"\x00"), nil)), suffix
}

func withPoint(figures string, at int) string {
	if at == len(figures) {
		return figures
	}
	return figures[:at] + "." + figures[at:]
}

func (p *printer) string(s string) bool {
	if p.hasPrecision {
		count := 0
		for i := range s {
			if count++; count == p.precision+1 {
				s = s[:i]
			}
		}
	}
	switch {
	case p.verb == 'q' || p.isSource():
		p.pad(quote(s, '"'))
	case p.verb == 'v' || p.verb == 's':
		p.pad(s)
	case p.isTextual():
		var text []byte
		for i := 0; i < len(s); i++ {
			if i > 0 && p.space {
				text = append(text, ' ')
			}
			text = append(text, hexadecimal(uint64(s[i]), 2)...)
		}
		p.pad(p.inCase(string(text)))
	default:
		return false
	}
	return true
}

func quote(s string, mark rune) string {
	text := []byte{byte(mark)}
	for i := 0; i < len(s); {
		r, next := decodeRune(s, i)
		piece := s[i:next]
		switch {
		case r == mark || r == '\\':
			piece = `\` + piece
		case r >= '\a' && r <= '\r':
			piece = `\` + "abtnvfr"[r-'\a':][:1]
		case r < ' ' || r == 0x7F || r == replacement && len(piece) == 1:
			piece = `\x` + hexadecimal(uint64(s[i]), 2)
		case r >= 0x80 && r <= 0xA0:
			piece = `\u` + hexadecimal(uint64(r), 4)
		}
		text, i = append(text, piece...), next
	}
	return string(append(text, byte(mark)))
}
