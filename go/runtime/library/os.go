// Package os has the one thing that a program can ask of the system.
package os

// Exit ends the program at once. Deferred calls are not run.
func Exit(code int) { _exit(int32(code)) }
