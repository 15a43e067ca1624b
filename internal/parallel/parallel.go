// Package parallel runs numbered jobs on every core, as if they ran in a loop. Call [Each].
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
// A job may run a game author's code on a stranger's file. If a job panics, Each panics
// on the caller's goroutine, where a server can recover.
func Each(n int, job func(i int) error) error {
	q := &queue{job: job, errors: make([]error, n)}
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(q.work)
	}
	workers.Wait()
	if cause := q.panicked.Load(); cause != nil {
		panic(*cause)
	}
	return cmp.Or(q.errors...)
}

// A queue hands out jobs in order, so every job before one that fails has already started.
type queue struct {
	job func(i int) error
	// errors has a place for each job.
	errors []error
	// next is the number of the next job to hand out.
	next     atomic.Int64
	panicked atomic.Pointer[any]
}

// work runs jobs until they run out, or one fails or panics. In each case the other workers
// should start no more.
func (q *queue) work() {
	defer q.stop()
	defer func() {
		if cause := recover(); cause != nil {
			q.panicked.Store(&cause)
		}
	}()
	for {
		i := int(q.next.Add(1)) - 1
		if i >= len(q.errors) {
			return
		}
		if err := q.job(i); err != nil {
			q.errors[i] = err
			return
		}
	}
}

func (q *queue) stop() { q.next.Store(int64(len(q.errors))) }
