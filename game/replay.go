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
	// The rules must go in order, but signatures and proofs need not. So the rules run
	// a little ahead, while other threads verify the actions that they have passed.
	lead := 4 * runtime.GOMAXPROCS(0)
	var ahead []func() *Transition
	defer func() {
		for _, wait := range ahead {
			wait()
		}
	}()
	for i, front := 0, p; i < len(m.Actions); i++ {
		for front != nil && len(ahead) < min(lead, len(m.Actions)-i) {
			var verified func() *Transition
			front, verified = front.runAhead(m.Actions[i+len(ahead)])
			ahead = append(ahead, verified)
		}
		t := ahead[0]()
		ahead = ahead[1:]
		if t == nil {
			// Only the checks in their own order can say which is the first to fail.
			t, err = p.Apply(m.Actions[i])
		}
		if err == nil && visit != nil {
			err = visit(t)
		}
		if err != nil {
			return nil, err
		}
		p = t.After
	}
	return p, nil
}

// runAhead returns the position that an action leads to if it is authentic, and a
// function that waits to know. Each gives nil for an action that it finds illegal.
func (p *Position) runAhead(a action.Signed) (next *Position, verified func() *Transition) {
	var postponed []func() bool
	t, err := p.apply(a, func(check func() bool) { postponed = append(postponed, check) })
	if err != nil {
		return nil, func() *Transition { return nil }
	}
	verdict := make(chan *Transition, 1)
	go func() {
		defer close(verdict)
		for _, holds := range postponed {
			if !holds() {
				return
			}
		}
		verdict <- t
	}()
	return t.After, func() *Transition { return <-verdict }
}
