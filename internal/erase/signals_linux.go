package erase

import "golang.org/x/sys/unix"

// blockRuntimeSignals keeps the signals by which Go preempts and profiles away from this
// thread. Each would save the registers in memory that we cannot reach. The goroutine
// is still preempted whenever it calls a function.
func blockRuntimeSignals() {
	var signals unix.Sigset_t
	signals.Val[0] = 1<<(unix.SIGURG-1) | 1<<(unix.SIGPROF-1)
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &signals, nil) // It fails only for bad arguments.
}
