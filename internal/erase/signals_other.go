//go:build !linux

package erase

// blockRuntimeSignals does nothing here, where Go offers no mask for one thread's signals.
func blockRuntimeSignals() {}
