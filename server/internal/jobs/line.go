package jobs

import (
	"context"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/game"
)

// A line is the jobs that are owed proofs, in the order of their next turns.
type line struct {
	joined chan struct{}

	mu    sync.Mutex
	order []game.Digest
	owed  map[game.Digest]int
	total int // of owed, and of what is reserved
}

func newLine() *line { return &line{joined: make(chan struct{}, 1), owed: map[game.Digest]int{}} }

// reserve holds room for more proofs while they are being stored, unless that would
// take a line that is not empty past its limit. The caller must release it.
func (l *line) reserve(proofs, limit int) (release func(), ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if proofs > 0 && l.total > 0 && l.total+proofs > limit {
		return nil, false
	}
	l.total += proofs
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.total -= proofs
	}, true
}

// owe records a job's backlog. The job is in line for as long as that is not 0.
func (l *line) owe(match game.Digest, proofs int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.owed[match]
	l.owed[match], l.total = proofs, l.total+proofs-before
	switch {
	case proofs == 0:
		delete(l.owed, match)
		l.order = slices.DeleteFunc(l.order, func(m game.Digest) bool { return m == match })
	case before == 0:
		l.order = append(l.order, match)
		select {
		case l.joined <- struct{}{}:
		default:
		}
	}
}

// next waits for a job, and sends it to the back of the line.
func (l *line) next(ctx context.Context) (game.Digest, error) {
	for ctx.Err() == nil {
		if match, ok := l.rotate(); ok {
			return match, nil
		}
		select {
		case <-l.joined:
		case <-ctx.Done():
		}
	}
	return game.Digest{}, ctx.Err()
}

func (l *line) rotate() (match game.Digest, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.order) == 0 {
		return match, false
	}
	match = l.order[0]
	l.order = append(l.order[1:], match)
	return match, true
}

func (l *line) depth() (jobs, proofs int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.order), l.total
}
