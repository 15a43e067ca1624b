package mpc

import (
	"context"
	"io"
	"sync/atomic"

	"github.com/turnfold/turnfold/internal/bulk"
)

// A plan is a step: its points in file order, and the work that makes or checks them.
// A step is planned before it runs so that its progress can be shown.
type plan struct {
	lists []list
	tasks []task
}

// A task is a part of that work, with its cost in the units of [bulk.Group.Cost].
type task struct {
	cost int64
	run  func(bulk.Job) error
}

// negligible is the cost of a task that is too quick to show.
const negligible = 0

func (p *plan) addTask(cost int64, run func(bulk.Job) error) {
	p.tasks = append(p.tasks, task{cost: cost, run: run})
}

// add appends all of another plan.
func (p *plan) add(q plan) {
	p.lists = append(p.lists, q.lists...)
	p.tasks = append(p.tasks, q.tasks...)
}

// produce runs the tasks, which make the points, and then writes those.
func (p plan) produce(ctx context.Context, w io.Writer, meter Meter) error {
	if err := p.run(ctx, meter); err != nil {
		return err
	}
	for _, l := range p.lists {
		if err := l.write(w); err != nil {
			return err
		}
	}
	return nil
}

// accept reads the points, and then runs the tasks, which check them.
func (p plan) accept(ctx context.Context, r io.Reader, size int64, meter Meter) error {
	var whole plan
	var want int64
	for _, l := range p.lists {
		want += l.size()
		whole.addTask(l.readCost(), func(job bulk.Job) error { return l.read(job, r) })
	}
	if size != want {
		const wrongSize = "the step is of the wrong size: it has %d bytes of points, and these circuits take %d"
		return invalid(wrongSize, size, want)
	}
	whole.add(p)
	return whole.run(ctx, meter)
}

func (p plan) run(ctx context.Context, meter Meter) error {
	var before, total int64
	for _, t := range p.tasks {
		total += t.cost
	}
	for _, t := range p.tasks {
		if err := ctx.Err(); err != nil {
			return err
		}
		var reported atomic.Int64
		advance := func(cost int64) {
			// A task's cost is an estimate, so it may report more.
			done := min(reported.Add(cost), t.cost)
			meter(float64(before+done) / float64(total))
		}
		if err := t.run(bulk.Job{Context: ctx, Advance: advance}); err != nil {
			return err
		}
		advance(t.cost)
		before += t.cost
	}
	return nil
}
