package jobs

import (
	"fmt"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/turnfold/turnfold/game"
)

const (
	// stride is how many actions apart a story's positions are, and so bounds how many
	// it takes to reach any other.
	stride = 32
	// maxPositions is for all stories together. One of Arena takes about 17 kB.
	maxPositions = 4096
)

// A Line is one action, as a person reads it.
type Line struct {
	Seat, Turn   int
	Phase, Words string
}

// A story is what memory holds of a job's actions, so that no request has to replay
// them from the start. Only the holder of the job's lock adds to it, in a copy, which
// leaves earlier copies good to read.
type story struct {
	lines []Line
	marks []*game.Position // after 0 actions, and every stride
	last  *game.Position
}

func newStory(start *game.Position) story { return story{marks: []*game.Position{start}, last: start} }

func (s *story) add(t *game.Transition) {
	s.lines = append(s.lines, Line{t.Event.Seat, t.Turn, t.Phase, t.Narrate()})
	s.last = t.After
	if len(s.lines)%stride == 0 {
		s.marks = append(s.marks, t.After)
	}
}

func (s story) positions() int { return len(s.marks) + 1 }

// A library keeps the stories that were used last.
type library struct {
	mu        sync.Mutex
	stories   *simplelru.LRU[game.Digest, story]
	positions int
}

func newLibrary() (l *library, err error) {
	l = new(library)
	l.stories, err = simplelru.NewLRU(math.MaxInt, func(_ game.Digest, s story) { l.positions -= s.positions() })
	return l, err
}

func (l *library) get(match game.Digest) (story, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stories.Get(match)
}

// put takes a story of just the actions that are in the store.
func (l *library) put(s story) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stories.Remove(s.last.Match())
	l.stories.Add(s.last.Match(), s)
	for l.positions += s.positions(); l.positions > maxPositions; {
		l.stories.RemoveOldest()
	}
}

// storyLocked returns a job's story, and how many actions it had to replay for that.
func (q *Queue) storyLocked(r *record) (s story, replayed int, err error) {
	if s, ok := q.library.get(r.Job.Match); ok {
		return s, 0, nil
	}
	start, err := r.Agreement.Begin(q.Games, q.Keys.Verifier())
	if err != nil {
		return s, 0, err
	}
	s = newStory(start)
	if _, err := q.recall(start, r.Job.Actions, s.add); err != nil {
		return s, 0, err
	}
	q.library.put(s)
	return s, r.Job.Actions, nil
}

// story returns a job and its story, as they were at one moment.
func (q *Queue) story(match game.Digest) (r *record, s story, replayed int, err error) {
	defer q.lock(match).Unlock()
	r, err = q.record(match)
	if err == nil {
		s, replayed, err = q.storyLocked(r)
	}
	return r, s, replayed, err
}

// position returns a match after a number of the actions in its story.
func (q *Queue) position(s story, actions int) (*game.Position, error) {
	if actions == len(s.lines) {
		return s.last, nil
	}
	return q.recall(s.marks[actions/stride], actions, func(*game.Transition) {})
}

// recall goes on from p through stored actions, which were checked as they came.
func (q *Queue) recall(p *game.Position, until int, visit func(*game.Transition)) (*game.Position, error) {
	actions, err := q.actions(p.Match(), p.Actions(), until)
	if err != nil {
		return nil, err
	}
	for _, a := range actions {
		t, err := p.Recall(a)
		if err != nil {
			return nil, fmt.Errorf("the store is damaged in match %s: %s", p.Match(), err.Error())
		}
		visit(t)
		p = t.After
	}
	return p, nil
}
