// Package erase removes secrets from a process's memory, which Go frees but never clears.
//
// Run the work under [After], which erases the stack and the registers. The work
// itself must clear what it puts on the heap, with [Values] and [Slices], and must
// call After again in any goroutine that it starts. Go's runtime/secret would do all
// this, but needs a build setting that "go install" cannot ask for.
package erase

import "runtime"

// Values sets each variable to zero.
func Values[T any](variables ...*T) {
	var zero T
	for _, variable := range variables {
		*variable = zero
	}
}

// Slices clears each slice, up to its capacity.
func Slices[T any](lists ...[]T) {
	for _, list := range lists {
		clear(list[:cap(list)])
	}
}

// The runtime moves a stack when it is full, or when under a quarter of it is in use, and
// does not clear the old one. So the stack must not move while it holds secrets. An unused
// array, the ballast, keeps it over a quarter full, and the room is for the work. Together
// they fit a stack of 256 KiB.
const (
	ballastBytes = 100 << 10
	roomBytes    = 100 << 10
)

// After runs work, and then erases the stack and the registers that it used. The work
// may use up to 100 KiB of stack. If it panics, so does After.
func After(work func()) {
	panicked := make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		// A thread that is never unlocked ends with its goroutine, and its registers with it.
		runtime.LockOSThread()
		blockRuntimeSignals()
		runOnFixedStack(work)
	}()
	if cause := <-panicked; cause != nil {
		panic(cause)
	}
}

//go:noinline
func runOnFixedStack(work func()) {
	var ballast [ballastBytes]byte
	clearRoom() // This grows the stack to its full size before it holds any secret.
	defer clearRoom()
	work()
	clearBytes(ballast[:]) // This keeps the ballast on the stack until now.
}

// clearRoom zeroes the part of the stack that the caller's next call would use.
//
//go:noinline
func clearRoom() {
	var room [roomBytes]byte
	clearBytes(room[:])
}

// clearBytes is not inlined, so that the compiler cannot drop its argument as unused.
//
//go:noinline
func clearBytes(memory []byte) { clear(memory) }
