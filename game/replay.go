package game

import (
	"runtime"

	"github.com/turnfold/turnfold/action"
)

// Replay checks the setup and every action, and returns the last position. It
// calls visit, if not nil, with each legal action, and stops at visit's error. The
// error for a broken rule is a [*Rejection]. The keys are as for [Setup.Verifier].
func (m *Match) Replay(games Games, own VerifyingKeys, visit func(*Transition) error) (*Position, error) {
	p, err := m.Begin(games, own)
	if err != nil {
		return nil, err
	}
	ahead := lookahead{front: p, unstarted: m.Actions, limit: lookaheadPerThread * runtime.GOMAXPROCS(0)}
	defer ahead.wait()

	for _, a := range m.Actions {
		t := ahead.next()
		if t == nil {
			// Only the checks in their own order can say which is the first to fail.
			t, err = p.Apply(a)
			if err != nil {
				return nil, err
			}
		}
		if visit != nil {
			if err := visit(t); err != nil {
				return nil, err
			}
		}
		p = t.After
	}
	return p, nil
}

const lookaheadPerThread = 4

// A lookahead spreads a replay over threads. The rules must go in order, but signatures
// and proofs need not. So it runs the rules a little ahead, while other threads verify
// the actions that the rules have passed.
type lookahead struct {
	front     *Position // after the last action started, or nil if the rules refused that
	unstarted []action.Signed
	limit     int // on the verdicts that are pending
	// Each pending verdict gives its action's transition, or nil if that is illegal.
	pending []<-chan *Transition
}

// next returns the transition of the next action, or nil if the action is illegal.
func (l *lookahead) next() *Transition {
	for l.front != nil && len(l.unstarted) > 0 && len(l.pending) < l.limit {
		l.start(l.unstarted[0])
		l.unstarted = l.unstarted[1:]
	}
	verdict := l.pending[0]
	l.pending = l.pending[1:]
	return <-verdict
}

// start runs the rules on an action, and has another goroutine make its other checks.
func (l *lookahead) start(a action.Signed) {
	verdict := make(chan *Transition, 1)
	l.pending = append(l.pending, verdict)

	var checks []func() bool
	postpone := func(check func() bool) { checks = append(checks, check) }
	t, err := l.front.apply(a, postpone)
	if err != nil {
		l.front = nil
		close(verdict)
		return
	}
	l.front = t.After
	go func() {
		defer close(verdict)
		for _, holds := range checks {
			if !holds() {
				return
			}
		}
		verdict <- t
	}()
}

// wait returns once no check is running.
func (l *lookahead) wait() {
	for _, verdict := range l.pending {
		<-verdict
	}
}
