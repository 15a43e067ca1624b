package jobs

import (
	"context"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/game"
)

// A schedule holds the jobs that have proofs to make, in the order of their next turns.
type schedule struct {
	// added wakes next when a job is added.
	added chan struct{}

	mu      sync.Mutex
	order   []game.Digest
	backlog map[game.Digest]int
	// total is the sum of the backlogs, and of what is reserved.
	total int
}

func newSchedule() *schedule {
	return &schedule{added: make(chan struct{}, 1), backlog: map[game.Digest]int{}}
}

// reserve holds room for more proofs while their actions are being stored, unless that would take
// a schedule that is not empty past its limit. If it succeeds, the caller must call release.
func (s *schedule) reserve(proofs, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if proofs > 0 && s.total > 0 && s.total+proofs > limit {
		return false
	}
	s.total += proofs
	return true
}

func (s *schedule) release(proofs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total -= proofs
}

// setBacklog records how many proofs a job still needs. The job takes turns for as long as that is not 0.
func (s *schedule) setBacklog(match game.Digest, proofs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.backlog[match]
	s.total += proofs - before
	if proofs == 0 {
		delete(s.backlog, match)
		s.order = slices.DeleteFunc(s.order, func(m game.Digest) bool { return m == match })
		return
	}
	s.backlog[match] = proofs
	if before == 0 {
		s.order = append(s.order, match)
		select {
		case s.added <- struct{}{}:
		default: // A signal is already waiting.
		}
	}
}

// next waits for the job whose turn it is, and moves it behind the others.
func (s *schedule) next(ctx context.Context) (game.Digest, error) {
	for ctx.Err() == nil {
		if match, ok := s.rotate(); ok {
			return match, nil
		}
		select {
		case <-s.added:
		case <-ctx.Done():
		}
	}
	return game.Digest{}, ctx.Err()
}

func (s *schedule) rotate() (game.Digest, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.order) == 0 {
		return game.Digest{}, false
	}
	match := s.order[0]
	s.order = append(s.order[1:], match)
	return match, true
}

func (s *schedule) depth() (jobs, proofs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.order), s.total
}
