package calls

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

// This file plays a match by file, as the "match" commands do.

type fileRequest struct {
	party
	File   string      `json:"file"`
	Action *game.Typed `json:"action"`
}

type fileView struct {
	view
	File string `json:"file"`
}

type offerRequest struct {
	party
	Game    string            `json:"game"`
	Options jsontext.Value    `json:"options"`
	Context string            `json:"context"`
	Referee *action.PublicKey `json:"referee"`
}

func (e *Engine) offer(ctx context.Context, r offerRequest) (*fileView, error) {
	me, err := e.signer(ctx, r.party)
	if err != nil {
		return nil, err
	}
	g, err := e.games.Latest(r.Game)
	if err != nil {
		return nil, err
	}
	setup, err := game.NewSetup(g, r.Options, rand.Reader)
	if err != nil {
		return nil, err
	}
	setup.Context = r.Context
	setup.Referee = r.Referee
	if g.HasSecrets() {
		key, err := e.keys.actionKey(g)
		if err != nil {
			return nil, err
		}
		setup.ActionKey = new(game.KeyDigest(key.Digest()))
	}
	return fileViewOf(me.Offer(ctx, setup))
}

func (e *Engine) join(ctx context.Context, r fileRequest) (*fileView, error) {
	me, m, err := e.signerAndMatch(ctx, r)
	if err != nil {
		return nil, err
	}
	return fileViewOf(me.Join(ctx, m))
}

func (e *Engine) act(ctx context.Context, r fileRequest) (*fileView, error) {
	me, m, err := e.signerAndMatch(ctx, r)
	if err != nil {
		return nil, err
	}
	if r.Action == nil {
		return fileViewOf(me.Act(ctx, m, nil))
	}
	g, err := e.games.Find(m.Setup.Game, m.Setup.RulesVersion)
	if err != nil {
		return nil, err
	}
	return fileViewOf(me.Act(ctx, m, new(inWords(g, *r.Action))))
}

func (e *Engine) signerAndMatch(ctx context.Context, r fileRequest) (player.Player, *game.Match, error) {
	me, err := e.signer(ctx, r.party)
	if err != nil {
		return player.Player{}, nil, err
	}
	m, err := game.ReadMatch(strings.NewReader(r.File))
	return me, m, err
}

func (e *Engine) replay(ctx context.Context, r fileRequest) (*fileView, error) {
	me, err := e.signerOrSpectator(ctx, r.party)
	if err != nil {
		return nil, err
	}
	m, err := game.ReadMatch(strings.NewReader(r.File))
	if err != nil {
		return nil, err
	}
	return fileViewOf(me.Look(ctx, m))
}

// fileViewOf takes both results of a call to a player.
func fileViewOf(v *player.View, err error) (*fileView, error) {
	if err != nil {
		return nil, err
	}
	var recent history
	recent.add(v.Recent)
	shown, err := viewOf(v, recent)
	if err != nil {
		return nil, err
	}
	file, err := v.Match.Marshal()
	return &fileView{view: shown, File: string(file)}, err
}
