package jobs

import (
	"fmt"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/turnfold/turnfold/game"
)

const (
	// checkpointInterval is how many actions apart a history's checkpoints are, and so bounds
	// how many it takes to reach any other position.
	checkpointInterval = 32
	// maxPositions is for all cached histories together. One position of Arena takes about 17 kB.
	maxPositions = 4096
)

// A Line is one action, as a person reads it.
type Line struct {
	Seat, Turn   int
	Phase, Words string
}

// A history is what memory holds of a job's actions, so that no request has to replay
// them from the start. Only the holder of the job's lock adds to it. That is done in a
// copy, so earlier copies stay safe to read.
type history struct {
	lines []Line
	// checkpoints start with the position before any action.
	checkpoints []*game.Position
	last        *game.Position
}

func newHistory(start *game.Position) history {
	return history{checkpoints: []*game.Position{start}, last: start}
}

func (h *history) add(t *game.Transition) {
	h.lines = append(h.lines, Line{Seat: t.Event.Seat, Turn: t.Turn, Phase: t.Phase, Words: t.Narrate()})
	h.last = t.After
	if len(h.lines)%checkpointInterval == 0 {
		h.checkpoints = append(h.checkpoints, t.After)
	}
}

// positions counts the checkpoints and the last position.
func (h history) positions() int { return len(h.checkpoints) + 1 }

// A historyCache keeps the histories that were used last.
type historyCache struct {
	mu        sync.Mutex
	byMatch   *simplelru.LRU[game.Digest, history]
	positions int
}

func newHistoryCache() (*historyCache, error) {
	c := new(historyCache)
	onRemove := func(_ game.Digest, h history) {
		c.positions -= h.positions()
	}
	// The cache is bounded by its positions, and not by the number of its entries.
	byMatch, err := simplelru.NewLRU(math.MaxInt, onRemove)
	if err != nil {
		return nil, err
	}
	c.byMatch = byMatch
	return c, nil
}

func (c *historyCache) get(match game.Digest) (history, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byMatch.Get(match)
}

// put takes a history of just the actions that are in the store.
func (c *historyCache) put(h history) {
	c.mu.Lock()
	defer c.mu.Unlock()
	match := h.last.Match()
	c.byMatch.Remove(match) // Add alone would not subtract the positions that it replaces.
	c.byMatch.Add(match, h)
	c.positions += h.positions()
	for c.positions > maxPositions {
		c.byMatch.RemoveOldest()
	}
}

// historyLocked returns a job's history, and how many actions it had to replay for that.
// The caller holds the job's lock.
func (q *Queue) historyLocked(r *record) (h history, replayed int, err error) {
	if cached, ok := q.histories.get(r.Job.Match); ok {
		return cached, 0, nil
	}
	start, err := r.Agreement.Begin(q.Games, q.Keys.Verifier())
	if err != nil {
		return history{}, 0, err
	}
	h = newHistory(start)
	if _, err := q.recall(start, r.Job.Actions, h.add); err != nil {
		return history{}, 0, err
	}
	q.histories.put(h)
	return h, r.Job.Actions, nil
}

// history returns a job and its history, as they were at one moment.
func (q *Queue) history(match game.Digest) (r *record, h history, replayed int, err error) {
	defer q.lock(match).Unlock()
	r, err = q.record(match)
	if err != nil {
		return nil, history{}, 0, err
	}
	h, replayed, err = q.historyLocked(r)
	return r, h, replayed, err
}

// position returns a match after a number of the actions in its history.
func (q *Queue) position(h history, actions int) (*game.Position, error) {
	if actions == len(h.lines) {
		return h.last, nil
	}
	return q.recall(h.checkpoints[actions/checkpointInterval], actions, nil)
}

// recall goes on from p through stored actions, which were checked as they came, until the
// match has so many. It calls visit, if that is not nil, with each.
func (q *Queue) recall(p *game.Position, until int, visit func(*game.Transition)) (*game.Position, error) {
	actions, err := q.actions(p.Match(), p.Actions(), until)
	if err != nil {
		return nil, err
	}
	for _, a := range actions {
		t, err := p.Recall(a)
		if err != nil {
			// The cause is not wrapped, or it would pass for a fault of the request.
			return nil, fmt.Errorf("the store is damaged in match %s: %s", p.Match(), err.Error())
		}
		if visit != nil {
			visit(t)
		}
		p = t.After
	}
	return p, nil
}
