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
	// hurried are the live matches that have ended, oldest first. The first of them has every other turn.
	hurried       []game.Digest
	isHurriedTurn bool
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
		isThisMatch := func(m game.Digest) bool { return m == match }
		s.order = slices.DeleteFunc(s.order, isThisMatch)
		s.hurried = slices.DeleteFunc(s.hurried, isThisMatch)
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

// hurry favours a job whose players are waiting for its result.
func (s *schedule) hurry(match game.Digest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backlog[match] > 0 && !slices.Contains(s.hurried, match) {
		s.hurried = append(s.hurried, match)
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
	s.isHurriedTurn = !s.isHurriedTurn
	if s.isHurriedTurn && len(s.hurried) > 0 {
		return s.hurried[0], true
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
