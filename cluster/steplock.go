package cluster

import (
	"context"
	"sync"

	"go.temporal.io/sdk/worker"
)

// A stepLock keeps a worker to one fold, lift or join at a time, across all of its queues.
//
// An idle worker polls each queue of such steps, so Temporal may give it one from each. It
// proves the first, hands the others back, and polls for no more until it has finished.
type stepLock struct {
	mu sync.Mutex
	// released is nil while the lock is free, and is closed when it becomes so.
	released chan struct{}
}

func (l *stepLock) tryLock() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released != nil {
		return false
	}
	l.released = make(chan struct{})
	return true
}

func (l *stepLock) unlock() {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.released)
	l.released = nil
}

// awaitRelease returns at once if the lock is free, and otherwise when its holder lets go.
func (l *stepLock) awaitRelease(ctx context.Context) error {
	l.mu.Lock()
	released := l.released
	l.mu.Unlock()
	if released == nil {
		return nil
	}
	select {
	case <-released:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A stepTuner gives a queue of large steps one slot. Temporal's SDK reserves that before each poll.
type stepTuner struct {
	worker.WorkerTuner
	lock *stepLock
}

func newStepTuner(lock *stepLock) (worker.WorkerTuner, error) {
	fixed, err := worker.NewFixedSizeTuner(worker.FixedSizeTunerOptions{NumActivitySlots: 1})
	if err != nil {
		return nil, err
	}
	return stepTuner{fixed, lock}, nil
}

func (t stepTuner) GetActivityTaskSlotSupplier() worker.SlotSupplier {
	return stepSlots{t.WorkerTuner.GetActivityTaskSlotSupplier(), t.lock}
}

// stepSlots withholds its slot while the worker has a large step.
type stepSlots struct {
	worker.SlotSupplier
	lock *stepLock
}

func (s stepSlots) ReserveSlot(ctx context.Context, info worker.SlotReservationInfo) (*worker.SlotPermit, error) {
	permit, err := s.SlotSupplier.ReserveSlot(ctx, info)
	if err != nil {
		return nil, err
	}
	// The context ends only when the worker stops, and then the slot is not missed.
	if err := s.lock.awaitRelease(ctx); err != nil {
		return nil, err
	}
	return permit, nil
}
