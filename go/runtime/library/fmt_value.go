// Taking a value apart, by its descriptor.

package fmt

// A value is an address and a type.
type value struct {
	of       *descriptor
	at       pointer
	isHidden bool // It lies in a field that is not exported, so its methods are not called.
}

func (v value) part(of *descriptor, at pointer) value { return value{of, at, v.isHidden} }

func (v value) boxed() any {
	b := boxed{v.of, v.at}
	if v.of.isOnePointer != 0 {
		b.word = *(*pointer)(v.at)
	}
	return *(*any)(pointer(&b))
}

func (p *printer) operand(x any) {
	switch b := (*boxed)(pointer(&x)); {
	case b.of == nil && p.verb != 'v' && p.verb != 'T':
		p.write("%!" + string(p.verb) + "(<nil>)")
	case b.of == nil:
		p.pad("<nil>")
	case p.verb == 'T':
		p.pad(b.of.name)
	default:
		p.value(value{of: b.of, at: b.contents()}, true)
	}
}

// withType writes an operand as int=7, for a complaint about it.
func (p *printer) withType(x any) {
	if t := (*boxed)(pointer(&x)).of; t != nil {
		p.write(t.name + "=")
	}
	p.operand(x)
}

func (p *printer) value(v value, isOutermost bool) {
	t, verb, fits := v.of, p.verb, true
	switch {
	case !v.isHidden && t.kind != kindInterface && p.byMethod(v):
	case t.kind == kindBool:
		fits = p.boolean(*(*bool)(v.at))
	case t.kind <= kindUintptr:
		fits = p.integer(integerAt(t, v.at), t.kind <= kindInt64)
	case t.kind <= kindFloat64:
		fits = p.float(floatAt(t, v.at), t.size)
	case t.kind == kindString:
		fits = p.string(*(*string)(v.at))
	case t.kind <= kindFunc || verb == 'p' && t.kind <= kindSlice:
		fits = p.pointer(v, isOutermost)
	case t.kind == kindMap:
		p.entries(v)
	case t.kind == kindSlice:
		p.elements(v, *(*header)(v.at))
	case t.kind == kindArray:
		p.elements(v, header{v.at, t.length})
	case t.kind == kindStruct:
		p.fields(v)
	case (*boxed)(v.at).of == nil:
		p.write("<nil>")
	default:
		p.value(v.part((*boxed)(v.at).of, (*boxed)(v.at).contents()), false)
	}
	if !fits {
		p.write("%!" + string(verb) + "(" + t.name + "=")
		p.verb, v.isHidden = 'v', true
		p.value(v, true)
		p.write(")")
		p.verb = verb
	}
}

func (p *printer) isTextual() bool {
	return p.verb == 's' || p.verb == 'q' || p.verb == 'x' || p.verb == 'X'
}

// byMethod lets a value print itself, if it can.
func (p *printer) byMethod(v value) bool {
	if p.isTextual() || p.verb == 'v' && !p.sharp {
		switch x := v.boxed().(type) {
		case error:
			p.guarded(v, "Error", x.Error)
			return true
		case Stringer:
			p.guarded(v, "String", x.String)
			return true
		}
	}
	return false
}

func (p *printer) guarded(v value, name string, method func() string) {
	defer func() {
		if cause := recover(); cause != nil && v.of.kind == kindPointer && *(*pointer)(v.at) == nil {
			p.pad("<nil>")
		} else if cause != nil {
			p.write("%!" + string(p.verb) + "(PANIC=" + name + " method: " + Sprint(cause) + ")")
		}
	}()
	p.string(method())
}

func (p *printer) pointer(v value, isOutermost bool) bool {
	switch target := *(*pointer)(v.at); {
	case isOutermost && p.verb != 'p' && target != nil && v.of.kind == kindPointer &&
		v.of.element.kind >= kindMap && v.of.element.kind <= kindStruct:
		p.write("&")
		p.value(v.part(v.of.element, target), false)
	case p.verb == 'v' && target == nil && p.sharp:
		p.pad("(" + v.of.name + ")(nil)")
	case p.verb == 'v' && target == nil:
		p.pad("<nil>")
	case p.verb == 'v' || p.verb == 'p':
		p.pad("0x" + digits(uint64(uintptr(target)), 16))
	default:
		return p.integer(uint64(uintptr(target)), false)
	}
	return true
}

// isSource tells whether the verb is %#v, which asks for Go's own syntax.
func (p *printer) isSource() bool { return p.verb == 'v' && p.sharp }

// list writes count items between brackets.
func (p *printer) list(v value, open, close string, count int, item func(i int)) {
	separator := " "
	if p.isSource() {
		open, separator, close = v.of.name+"{", ", ", "}"
		if v.of.kind <= kindSlice && *(*pointer)(v.at) == nil {
			open, close = v.of.name+"(nil", ")"
		}
	}
	p.write(open)
	for i := 0; i < count; i++ {
		if i > 0 {
			p.write(separator)
		}
		item(i)
	}
	p.write(close)
}

func (p *printer) elements(v value, array header) {
	element := v.of.element
	if element.kind == kindUint8 && p.isTextual() {
		p.string(stringAt(array.data, array.length))
		return
	}
	p.list(v, "[", "]", array.length, func(i int) {
		p.value(v.part(element, offset(array.data, i*element.size)), false)
	})
}

func (p *printer) fields(v value) {
	p.list(v, "{", "}", len(v.of.fields), func(i int) {
		f := v.of.fields[i]
		if p.verb == 'v' && (p.plus || p.sharp) {
			p.write(f.name + ":")
		}
		p.value(value{f.of, offset(v.at, f.offset), v.isHidden || f.name[0]-'A' >= 26}, false)
	})
}

// entries writes a map in the order of its keys.
func (p *printer) entries(v value) {
	m := *(**table)(v.at)
	var keys []pointer
	for e, key, _ := mapNext(m, nil); e != nil; e, key, _ = mapNext(m, e) {
		keys = append(keys, key)
	}
	sortKeys(v.of.key, keys)
	p.list(v, "map[", "]", len(keys), func(i int) {
		p.value(v.part(v.of.key, keys[i]), false)
		p.write(":")
		p.value(v.part(v.of.element, offset(keys[i], m.valueOffset-keyOffset)), false)
	})
}

// sortKeys is a merge sort.
func sortKeys(t *descriptor, keys []pointer) {
	if len(keys) < 2 {
		return
	}
	left, right := append([]pointer(nil), keys[:len(keys)/2]...), keys[len(keys)/2:]
	sortKeys(t, left)
	sortKeys(t, right)
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && isLess(t, right[0], left[0]) {
			keys[i], right = right[0], right[1:]
		} else {
			keys[i], left = left[0], left[1:]
		}
	}
}

func isLess(t *descriptor, a, b pointer) bool {
	switch {
	case t.kind <= kindInt64:
		return int64(integerAt(t, a)) < int64(integerAt(t, b))
	case t.kind == kindFloat32 || t.kind == kindFloat64:
		return floatAt(t, a) < floatAt(t, b)
	case t.kind == kindString:
		return *(*string)(a) < *(*string)(b)
	case t.kind < kindArray:
		return integerAt(t, a) < integerAt(t, b)
	case t.kind == kindInterface:
		x, y := (*boxed)(a), (*boxed)(b)
		if x.of != y.of || x.of == nil {
			return y.of != nil && (x.of == nil || x.of.name < y.of.name)
		}
		return isLess(x.of, x.contents(), y.contents())
	}
	for i := 0; i < t.length+len(t.fields); i++ {
		if part, start := t.part(i); part != nil && differ(part, offset(a, start), offset(b, start), nil) {
			return isLess(part, offset(a, start), offset(b, start))
		}
	}
	return false
}
