// Package errors makes errors, and looks inside those that wrap others.
package errors

type errorString struct{ s string }

func (e *errorString) Error() string { return e.s }

// New gives an error that is equal to no other.
func New(text string) error { return &errorString{text} }

// Unwrap gives the error that err wraps, or nil.
func Unwrap(err error) error {
	if wrapper, ok := err.(interface{ Unwrap() error }); ok {
		return wrapper.Unwrap()
	}
	return nil
}

// Is tells whether err is target, or wraps it at any depth.
func Is(err, target error) bool {
	if target == nil {
		return err == nil
	}
	isComparable := (*boxed)(pointer(&target)).of.isComparable != 0
	for ; err != nil; err = Unwrap(err) {
		if judge, ok := err.(interface{ Is(error) bool }); isComparable && err == target || ok && judge.Is(target) {
			return true
		}
	}
	return false
}
