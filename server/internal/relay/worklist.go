package relay

import (
	"context"
	"sync"
)

// A worklist is tables in the order in which they asked for attention, each at most once.
type worklist struct {
	// added wakes next.
	added chan struct{}

	mu     sync.Mutex
	order  []*Table
	listed map[*Table]bool
}

func newWorklist() *worklist {
	return &worklist{added: make(chan struct{}, 1), listed: map[*Table]bool{}}
}

func (w *worklist) add(t *Table) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.listed[t] {
		return
	}
	w.listed[t] = true
	w.order = append(w.order, t)
	select {
	case w.added <- struct{}{}:
	default: // A signal is already waiting.
	}
}

// next waits for a table, and takes it off the list. It returns nil once ctx ends.
func (w *worklist) next(ctx context.Context) *Table {
	for ctx.Err() == nil {
		if t := w.take(); t != nil {
			return t
		}
		select {
		case <-w.added:
		case <-ctx.Done():
		}
	}
	return nil
}

func (w *worklist) take() *Table {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.order) == 0 {
		return nil
	}
	t := w.order[0]
	w.order = w.order[1:]
	delete(w.listed, t)
	return t
}
