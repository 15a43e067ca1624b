// Package parallel runs numbered jobs on every core, as if they ran in a loop.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each runs jobs 0 to n−1, and starts no more once one has failed. It returns the error
// of the first in that order, so the same input always gets the same answer.
//
// A job may run a game author's code on a stranger's file. If it panics, Each does, on
// the caller's goroutine, where a server can recover.
func Each(n int, job func(i int) error) error {
	failures := make([]error, n)
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				// A worker leaves when the jobs run out or one fails. Either way, the rest should.
				next.Store(int64(n))
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				failures[i] = job(i)
				if failures[i] != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	if panicked.Load() != nil {
		panic(*panicked.Load())
	}
	return cmp.Or(failures...)
}
