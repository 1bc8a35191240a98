// The arrays behind slices, and strings.

package runtime

const largestAllocation = 32 << 30

func makeArray(element *descriptor, length, capacity int, at *byte) pointer {
	if length < 0 || length > capacity || element.size > 0 && capacity > largestAllocation/element.size {
		panicMakeSlice(length, at)
	}
	// A loop may hold only the address just past the array, and that must keep it alive too.
	return go_allocate(capacity*element.size+1, element.hasPointers)
}

// growArray makes room for append. Growing by a factor makes the copies cost a constant for each element.
func growArray(element *descriptor, old pointer, length, capacity, needed int, at *byte) (pointer, int) {
	if capacity < 256 {
		capacity *= 2
	} else {
		capacity += capacity / 2
	}
	if capacity < needed {
		capacity = needed
	}
	array := makeArray(element, needed, capacity, at)
	memmove(array, old, length*element.size)
	return array, capacity
}

func dataOf(s string) pointer { return (*header)(pointer(&s)).data }

func stringAt(data pointer, length int) (s string) {
	*(*header)(pointer(&s)) = header{data, length}
	return
}

func concatenate(a, b string) string {
	if len(a) == 0 {
		return b
	}
	data := go_allocate(len(a)+len(b), 0)
	memmove(data, dataOf(a), len(a))
	memmove(offset(data, len(a)), dataOf(b), len(b))
	return stringAt(data, len(a)+len(b))
}

func stringsDiffer(a, b string) bool {
	return len(a) != len(b) || memcmp(dataOf(a), dataOf(b), len(a)) != 0
}

func compareStrings(a, b string) int {
	shared := len(a)
	if len(b) < shared {
		shared = len(b)
	}
	if order := memcmp(dataOf(a), dataOf(b), shared); order != 0 {
		return int(order)
	}
	return len(a) - len(b)
}

func stringOfBytes(b []byte) string {
	data := go_allocate(len(b), 0)
	memmove(data, (*header)(pointer(&b)).data, len(b))
	return stringAt(data, len(b))
}

func bytesOf(s string) []byte {
	b := make([]byte, len(s))
	copy(b, s)
	return b
}

func stringOfRune(r int64) string { return string(appendRune(nil, r)) }

func stringOfRunes(runes []rune) string {
	var b []byte
	for _, r := range runes {
		b = appendRune(b, int64(r))
	}
	return string(b)
}

func runesOf(s string) []rune {
	runes := make([]rune, 0, len(s))
	for _, r := range s {
		runes = append(runes, r)
	}
	return runes
}

const replacement = 0xFFFD

func isCharacter(r int64) bool { return r >= 0 && r <= 0x10FFFF && (r < 0xD800 || r > 0xDFFF) }

// continuations is the number of bytes that follow the first, in the UTF-8 of r.
func continuations(r int64) uint {
	switch {
	case r < 0x80:
		return 0
	case r < 0x800:
		return 1
	case r < 0x10000:
		return 2
	}
	return 3
}

func appendRune(b []byte, r int64) []byte {
	if !isCharacter(r) {
		r = replacement
	}
	more := continuations(r)
	b = append(b, "\x00\xC0\xE0\xF0"[more]|byte(r>>(6*more)))
	for ; more > 0; more-- {
		b = append(b, 0x80|byte(r>>(6*more-6))&0x3F)
	}
	return b
}

// decodeRune gives the character at s[i], and the index of the next.
func decodeRune(s string, i int) (rune, int) {
	if s[i] < 0x80 {
		return rune(s[i]), i + 1
	}
	var more uint
	for s[i]<<more&0x40 != 0 {
		more++
	}
	r, next := int64(s[i]&(0x3F>>more)), i+1
	for ; next <= i+int(more) && next < len(s) && s[next]&0xC0 == 0x80; next++ {
		r = r<<6 | int64(s[next]&0x3F)
	}
	if more == 0 || next <= i+int(more) || !isCharacter(r) || continuations(r) != more {
		return replacement, i + 1
	}
	return rune(r), next
}
