package aggregator

import (
	"fmt"
	"sync"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// Progress is how far a run has come.
type Progress struct {
	Counts Counts
	// Current is the lowest role of which a proof is being made. If none is, it is [keys.RoleLeaf].
	Current keys.Role
	// Worked and Left estimate the proving done in this run and still to do, in
	// units that each take about the same time.
	Worked, Left float64
}

// Counts has a count of steps for each role, as in counts[keys.RoleLeaf].
type Counts [roleCount]Count

// A Count is of the steps of one role.
type Count struct {
	Total, Done int
	// Reused is how many of those done came from the store.
	Reused int
}

// A Damage names a stored step by its role and the action that it starts at.
type Damage struct {
	Role   keys.Role
	Match  game.Digest
	Action int
}

func (d Damage) String() string {
	return fmt.Sprintf("%s from action %d of match %.12s", d.Role, d.Action, d.Match)
}

// A tracker keeps the progress of one run, and reports each change. It is safe for concurrent use.
type tracker struct {
	onProgress func(Progress) // or nil
	workOf     func(*step) float64

	mu       sync.Mutex
	progress Progress
	damaged  []Damage
	// underWay counts the executor's calls that have begun and not ended.
	underWay [roleCount]int
}

// expect adds every step of some trees to the totals.
func (t *tracker) expect(roots []*step) {
	t.update(func(p *Progress) {
		for s := range allSteps(roots...) {
			p.Counts[s.role()].Total++
			p.Left += t.workOf(s)
		}
	})
}

// reused counts a step whose proof was in the store, and the steps under it that are then not needed.
func (t *tracker) reused(root *step) {
	t.update(func(p *Progress) { t.countReused(p, root) })
}

func (t *tracker) countReused(p *Progress, s *step) {
	p.Counts[s.role()].Reused++
	t.countDone(p, s)
	for _, child := range s.children {
		// A level is counted when it is itself found or made.
		if !child.isCarried && !child.isLevel {
			t.countReused(p, child)
		}
	}
}

// supplied counts a leaf whose proof came with its action.
func (t *tracker) supplied(leaf *step) {
	t.update(func(p *Progress) { t.countDone(p, leaf) })
}

// beginLeaves and endLeaves enclose a call that makes many leaves, each counted by madeLeaf.
func (t *tracker) beginLeaves() { t.update(func(*Progress) { t.underWay[keys.RoleLeaf]++ }) }
func (t *tracker) endLeaves()   { t.update(func(*Progress) { t.underWay[keys.RoleLeaf]-- }) }

func (t *tracker) madeLeaf(leaf *step) {
	t.update(func(p *Progress) { t.countMade(p, leaf) })
}

// beginStep and madeStep enclose a call that makes one step from its children.
func (t *tracker) beginStep(s *step) { t.update(func(*Progress) { t.underWay[s.role()]++ }) }

func (t *tracker) madeStep(s *step) {
	t.update(func(p *Progress) {
		t.countMade(p, s)
		t.underWay[s.role()]--
	})
}

func (t *tracker) countMade(p *Progress, s *step) {
	t.countDone(p, s)
	p.Worked += t.workOf(s)
}

func (t *tracker) countDone(p *Progress, s *step) {
	p.Counts[s.role()].Done++
	p.Left -= t.workOf(s)
}

// foundDamaged notes a step whose stored proof does not verify.
func (t *tracker) foundDamaged(s *step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.damaged = append(t.damaged, Damage{Role: s.role(), Match: s.match, Action: s.firstAction})
}

// update makes a change under the lock, and reports the progress if that now differs.
func (t *tracker) update(change func(*Progress)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.progress
	change(&t.progress)
	t.progress.Current = t.currentRoleLocked()
	if t.onProgress != nil && t.progress != before {
		t.onProgress(t.progress)
	}
}

func (t *tracker) currentRoleLocked() keys.Role {
	for role := range roleCount {
		if t.underWay[role] > 0 {
			return role
		}
	}
	return keys.RoleLeaf
}
