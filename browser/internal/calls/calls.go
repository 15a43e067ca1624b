// Package calls is all that JavaScript can ask of the engine. A call has a name, and takes and gives JSON.
//
// Make an [Engine] with [New]. It does no I/O of its own: a [Host] keeps its entries and fetches its keys. The
// decisions are those of packages player, game and aggregator, and this one only puts them in a page's terms.
package calls

import (
	"context"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
)

// A Host is the program around an engine.
type Host interface {
	// Folder returns a journal that shares no entry with any of another name.
	Folder(name string) player.Journal
	// VerifyingKeys returns the file that "keys export" writes.
	VerifyingKeys() ([]byte, error)
	// ProvingKey need not be trusted, since the key is checked against its digest.
	ProvingKey(digest keys.Digest, size int64) ([]byte, error)
	// Proving is told how much of a proof is done, from 0 to 1.
	Proving(done float64)
}

// An Engine answers calls for some games. It is safe for concurrent use, but a session takes one call at a time.
type Engine struct {
	games    game.Games
	journal  player.Journal
	players  player.Journal
	keys     *hostKeys
	handlers map[string]handler

	mu       sync.Mutex
	sessions map[int]*session
}

type handler func(ctx context.Context, request []byte) (answer []byte, err error)

// nothing is the request or the answer of a call that has none.
type nothing struct{}

// New returns an engine that has no session yet.
func New(games game.Games, host Host) *Engine {
	e := &Engine{
		games:    games,
		journal:  host.Folder("journal"),
		players:  host.Folder("players"),
		keys:     newHostKeys(host),
		sessions: map[int]*session{},
	}
	e.handlers = map[string]handler{
		"games": handle(e.listGames),

		"players":       handle(e.listPlayers),
		"player":        handle(e.ensurePlayer),
		"exportPlayer":  handle(e.exportPlayer),
		"importPlayer":  handle(e.importPlayer),
		"signRequest":   handle(e.signRequest),
		"newInvitation": handle(newInvitation),

		"offer":  handle(e.offer),
		"join":   handle(e.join),
		"act":    handle(e.act),
		"replay": handle(e.replay),

		"verify":        handle(e.verify),
		"verifySeason":  handle(e.verifySeason),
		"verifyReceipt": handle(e.verifyReceipt),
		"forgetKeys":    handle(e.keys.forget),

		"recordedPass": handle(e.recordedPass),
		"takeOver":     handle(e.takeOver),
		"follow":       handle(e.follow),
		"unfollow":     handle(e.unfollow),

		"session.receive":      inSession(e, (*session).receive),
		"session.view":         inSession(e, (*session).view),
		"session.act":          inSession(e, (*session).act),
		"session.preview":      inSession(e, (*session).preview),
		"session.draft":        inSession(e, (*session).draft),
		"session.randomSecret": inSession(e, (*session).randomSecret),
		"session.file":         inSession(e, (*session).file),
		"session.handOver":     inSession(e, (*session).handOver),
		"loadProver":           handle(e.loadProver),
	}
	return e
}

// handle gives a typed function its JSON.
func handle[Request, Answer any](do func(context.Context, Request) (Answer, error)) handler {
	return func(ctx context.Context, text []byte) ([]byte, error) {
		var request Request
		if err := json.Unmarshal(text, &request); err != nil {
			return nil, usage("the engine was given something that it cannot read: %v", err)
		}
		answer, err := do(ctx, request)
		if err != nil {
			return nil, err
		}
		return json.Marshal(answer)
	}
}

// Call answers one call. A panic fails that call alone, since it would otherwise end every match in the page.
func (e *Engine) Call(ctx context.Context, name string, request []byte) (answer []byte, failure *Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = failureOf(fmt.Errorf("internal error: %v", cause))
		}
	}()
	do, isKnown := e.handlers[name]
	if !isKnown {
		return nil, usage("the engine has no call %.40q", name)
	}
	answer, err := do(ctx, request)
	if err != nil {
		return nil, failureOf(err)
	}
	return answer, nil
}

func (e *Engine) listGames(context.Context, nothing) ([]gameName, error) {
	var names []gameName
	for _, g := range e.games {
		names = append(names, nameOf(g))
	}
	return names, nil
}
