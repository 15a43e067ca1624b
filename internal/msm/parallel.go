package msm

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"
)

// shareOut runs work on up to threads goroutines, which between them range
// over each task from 0 to count−1 once. It stops early if ctx ends.
func shareOut(ctx context.Context, threads, count int, work func(tasks iter.Seq[int])) error {
	var next atomic.Int64
	tasks := func(yield func(int) bool) {
		for ctx.Err() == nil {
			task := int(next.Add(1) - 1)
			if task >= count || !yield(task) {
				return
			}
		}
	}
	var workers sync.WaitGroup
	for range min(threads, count) {
		workers.Go(func() { work(tasks) })
	}
	workers.Wait()
	return ctx.Err()
}

// An interval is the indices from start up to, but not including, end.
type interval struct {
	start, end int
}

// nthPart returns the i-th of the nearly equal parts that n indices split into.
func nthPart(i, parts, n int) interval {
	size := n / parts
	longer := n % parts // So many of the first parts have one index more.
	return interval{
		start: i*size + min(i, longer),
		end:   (i+1)*size + min(i+1, longer),
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// minPartSize is the fewest scalars that are worth a goroutine of their own.
const minPartSize = 2048

// countParts returns how many parts to split n scalars into.
func countParts(n, threads int) int { return min(threads, ceilDiv(n, minPartSize)) }
