// Package time measures how long things take. It has no calendar.
package time

func go_now() Duration
func go_sleep(d Duration)

// A Duration is a number of nanoseconds.
type Duration int64

const (
	Nanosecond  Duration = 1
	Microsecond          = 1000 * Nanosecond
	Millisecond          = 1000 * Microsecond
	Second               = 1000 * Millisecond
	Minute               = 60 * Second
	Hour                 = 60 * Minute
)

func (d Duration) Nanoseconds() int64  { return int64(d) }
func (d Duration) Microseconds() int64 { return int64(d / Microsecond) }
func (d Duration) Milliseconds() int64 { return int64(d / Millisecond) }
func (d Duration) Seconds() float64    { return d.in(Second) }
func (d Duration) Minutes() float64    { return d.in(Minute) }
func (d Duration) Hours() float64      { return d.in(Hour) }

func (d Duration) in(unit Duration) float64 { return float64(d/unit) + float64(d%unit)/float64(unit) }

// String gives text such as 1.5ms or 2h0m7s.
func (d Duration) String() string {
	n, text := uint64(d), ""
	if d < 0 {
		n, text = -n, "-"
	}
	switch {
	case n == 0:
		return "0s"
	case n < 1e3:
		return text + fraction(n, 1) + "ns"
	case n < 1e6:
		return text + fraction(n, 1e3) + "µs"
	case n < 1e9:
		return text + fraction(n, 1e6) + "ms"
	case n >= uint64(Hour):
		text += digits(n/uint64(Hour), 10) + "h"
		fallthrough
	case n >= uint64(Minute):
		text += digits(n/uint64(Minute)%60, 10) + "m"
	}
	return text + fraction(n%uint64(Minute), 1e9) + "s"
}

// fraction writes n/unit exactly, for a unit that is a power of ten.
func fraction(n, unit uint64) string {
	text := digits(n/unit, 10)
	if n %= unit; n == 0 {
		return text
	}
	for n%10 == 0 {
		n, unit = n/10, unit/10
	}
	return text + "." + digits(unit+n, 10)[1:]
}

// A Time is a reading of a clock that never goes back.
type Time struct{ reading Duration }

func Now() Time                    { return Time{go_now()} }
func Since(t Time) Duration        { return Now().Sub(t) }
func Sleep(d Duration)             { go_sleep(d) }
func (t Time) Sub(u Time) Duration { return t.reading - u.reading }
func (t Time) Add(d Duration) Time { return Time{t.reading + d} }
func (t Time) Before(u Time) bool  { return t.reading < u.reading }
func (t Time) After(u Time) bool   { return t.reading > u.reading }

// After gives a channel that gets the time once d has passed.
func After(d Duration) <-chan Time {
	c := make(chan Time, 1)
	go func() {
		Sleep(d)
		c <- Now()
	}()
	return c
}
