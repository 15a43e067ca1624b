package solver

import (
	"container/heap"
	"sync"

	"github.com/turnfold/turnfold/internal/parallel"
)

// run carries out the tasks, and stops at the first step that fails. newWorker returns the
// function that takes a step on one goroutine.
func run(tasks []task, threads int, newWorker func() func(step) error) error {
	if threads == 1 {
		return takeSteps(newWorker(), tasks...)
	}
	q := newQueue(tasks)
	return parallel.Each(threads, func(int) error {
		// A worker returns when the tasks run out, or a step fails or panics. Closing the
		// queue then stops the other workers too.
		defer q.close()
		do := newWorker()
		for {
			number, ok := q.next()
			if !ok {
				return nil
			}
			if err := takeSteps(do, tasks[number]); err != nil {
				return err
			}
			q.finish(number)
		}
	})
}

func takeSteps(do func(step) error, tasks ...task) error {
	for _, t := range tasks {
		for _, s := range t.steps {
			if err := do(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// A queue hands out the tasks whose inputs exist, those with the longest chain of readers first.
type queue struct {
	mu       sync.Mutex
	changed  sync.Cond
	ready    readyTasks
	waitsFor []int32
	// unfinished counts the tasks, or is 0 once the queue is closed.
	unfinished int
}

func newQueue(tasks []task) *queue {
	q := &queue{ready: readyTasks{tasks: tasks}, waitsFor: make([]int32, len(tasks)), unfinished: len(tasks)}
	q.changed.L = &q.mu
	for i, t := range tasks {
		q.waitsFor[i] = t.waitsFor
		if t.waitsFor == 0 {
			heap.Push(&q.ready, int32(i))
		}
	}
	return q
}

// next waits for a task. It returns false if there will be none.
func (q *queue) next() (number int32, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.unfinished > 0 && q.ready.Len() == 0 {
		q.changed.Wait()
	}
	if q.unfinished <= 0 {
		return 0, false
	}
	// If a task will be left over, another worker is woken for it.
	if q.ready.Len() > 1 {
		q.changed.Signal()
	}
	return heap.Pop(&q.ready).(int32), true
}

// finish readies a task's readers. The caller must then call next, which wakes other workers.
func (q *queue) finish(number int32) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.unfinished--
	for _, reader := range q.ready.tasks[number].readers {
		q.waitsFor[reader]--
		if q.waitsFor[reader] == 0 {
			heap.Push(&q.ready, reader)
		}
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.unfinished = 0
	q.changed.Broadcast()
}

// readyTasks implements [heap.Interface] for the numbers of some tasks.
type readyTasks struct {
	tasks   []task
	numbers []int32
}

func (r *readyTasks) Len() int        { return len(r.numbers) }
func (r *readyTasks) Swap(i, j int)   { r.numbers[i], r.numbers[j] = r.numbers[j], r.numbers[i] }
func (r *readyTasks) Push(number any) { r.numbers = append(r.numbers, number.(int32)) }

func (r *readyTasks) Less(i, j int) bool {
	return r.tasks[r.numbers[i]].remaining > r.tasks[r.numbers[j]].remaining
}

func (r *readyTasks) Pop() any {
	last := r.numbers[len(r.numbers)-1]
	r.numbers = r.numbers[:len(r.numbers)-1]
	return last
}
