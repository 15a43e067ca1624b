package calls

import (
	"context"
	"strings"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
)

// This file opens and closes live sessions. JavaScript gives each its number, and does all of its HTTP.

type sessionName struct {
	Session int `json:"session"`
}

type followRequest struct {
	sessionName
	party
	Relay       player.Relay            `json:"relay"`
	Competition competition.Competition `json:"competition"`
}

func (e *Engine) follow(ctx context.Context, r followRequest) (nothing, error) {
	me, err := e.signerOrSpectator(ctx, r.party)
	if err != nil {
		return nothing{}, err
	}
	accept := func(offered wire.Offer) error { return offer.Check(r.Competition, e.games, offered) }
	live, err := me.Follow(ctx, r.Relay, accept)
	if err != nil {
		return nothing{}, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sessions[r.Session] = &session{me: me, table: r.Relay.Table, live: live}
	return nothing{}, nil
}

func (e *Engine) unfollow(_ context.Context, name sessionName) (nothing, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.sessions, name.Session)
	return nothing{}, nil
}

type sessionRequest[Request any] struct {
	sessionName
	Request Request `json:"request"`
}

// inSession is handle for a method of the session that a call names.
func inSession[Request, Answer any](e *Engine, do func(*session, context.Context, Request) (Answer, error)) handler {
	return handle(func(ctx context.Context, r sessionRequest[Request]) (none Answer, err error) {
		e.mu.Lock()
		s := e.sessions[r.Session]
		e.mu.Unlock()
		if s == nil {
			return none, usage("the session is closed")
		}
		return do(s, ctx, r.Request)
	})
}

type tableRequest struct {
	party
	Table wire.TableID `json:"table"`
}

// recordedPass returns the pass with which the party last followed a table, or "".
func (e *Engine) recordedPass(ctx context.Context, r tableRequest) (wire.Pass, error) {
	me, err := e.signer(ctx, r.party)
	if err != nil {
		return "", err
	}
	relay, err := me.RelayOf(ctx, r.Table)
	if err != nil || relay == nil {
		return "", err
	}
	return relay.Pass, nil
}

func (e *Engine) takeOver(ctx context.Context, r fileRequest) (player.Relay, error) {
	me, err := e.signer(ctx, r.party)
	if err != nil {
		return player.Relay{}, err
	}
	return me.TakeOver(ctx, strings.NewReader(r.File))
}

// loadProver readies a game's prover before its first secret action, if it has any.
func (e *Engine) loadProver(ctx context.Context, name gameName) (nothing, error) {
	g, err := e.games.Find(name.Name, name.Version)
	if err != nil || !g.HasSecrets() {
		return nothing{}, err
	}
	_, err = e.keys.ActionProver(ctx, g)
	return nothing{}, err
}
