// Package leaderboard keeps competitions in a store, and counts each proved match once.
//
// [Open] returns the [Board] of a store, and [Board.Submit] is how a result gets onto it. The rules are in package
// competition. This one adds the locks, the stored rows and the order of writes.
//
// The store holds every result and its proof. Memory holds only each competition's terms and tallies, which change
// after the store has, and are rebuilt from it at start. [httpapi.AsError] recognizes each refusal.
package leaderboard

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// A Board is all of a server's competitions. It is safe for concurrent use.
type Board struct {
	// CheckEnding, if it is set before the board is used, may refuse any match of an upload, new or known.
	CheckEnding func(aggregator.MatchClaim) error

	store *storage.Store
	games game.Games
	keys  *keys.Set
	// newContext returns the context of a new competition with this ID.
	newContext func(id string) string
	// referee is the server's own key.
	referee action.PublicKey

	// creating is held while a competition is made, which can take as long as making its keys.
	creating sync.Mutex

	mu     sync.RWMutex
	states map[string]*state // by ID
}

// RandomContext returns a context that no other competition has, on any server.
func RandomContext(id string) string { return id + "/" + strings.ToLower(rand.Text()) }

// Open reads a store's competitions. It fails if one that is not closed was pinned
// to other keys than the set's. Each new competition gets its context from newContext, and has the
// server's referee unless its terms say otherwise.
func Open(
	store *storage.Store, games game.Games, set *keys.Set, newContext func(id string) string, referee action.PublicKey,
) (*Board, error) {
	b := &Board{store: store, games: games, keys: set, newContext: newContext, referee: referee}
	b.states = map[string]*state{}
	for entry, err := range competitionRows.Scan(store, "", "") {
		if err != nil {
			return nil, err
		}
		if err := b.load(entry.Row.competition()); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// load tallies the stored players, results and attempts of a competition.
func (b *Board) load(c competition.Competition) error {
	if c.Status(time.Now()) != competition.Closed {
		if err := c.CheckKeys(b.keys.Verifier()); err != nil {
			return err
		}
	}
	c.ServerReferees = c.IsRefereedBy(&b.referee)
	s := newState(c)
	for entry, err := range signupRows.Scan(b.store, resultPrefix(c.ID), "") {
		if err != nil {
			return err
		}
		s.addSignup(entry.Row.entrant())
	}
	for entry, err := range attemptRows.Scan(b.store, resultPrefix(c.ID), "") {
		if err != nil {
			return err
		}
		s.attempts[s.successors.Of(entry.Row.Player)]++
	}
	for entry, err := range resultRows.Scan(b.store, resultPrefix(c.ID), "") {
		if err != nil {
			return err
		}
		s.add(entry.Row.result())
	}
	b.states[c.ID] = s
	return nil
}

func (b *Board) state(id string) (*state, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	s := b.states[id]
	if s == nil {
		return nil, notFound("there is no competition %.70q", id)
	}
	return s, nil
}

func notFound(format string, args ...any) error {
	return httpapi.Errorf(httpapi.CodeNotFound, format, args...)
}

// Competition returns one competition, whose slices must not be changed.
func (b *Board) Competition(id string) (competition.Competition, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Competition{}, err
	}
	return s.describe(), nil
}

// Names returns a competition's present and former players by key, which must not be changed.
func (b *Board) Names(id string) (standings.Roster, error) {
	s, err := b.state(id)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.namesLocked(), nil
}

// Competitions returns every competition, newest first.
func (b *Board) Competitions() []competition.Competition {
	b.mu.RLock()
	states := slices.Collect(maps.Values(b.states))
	b.mu.RUnlock()

	var all []competition.Competition
	for _, s := range states {
		all = append(all, s.describe())
	}
	slices.SortFunc(all, func(a, b competition.Competition) int {
		return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID))
	})
	return all
}
