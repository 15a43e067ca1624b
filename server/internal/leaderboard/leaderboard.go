// Package leaderboard keeps competitions, and counts each proved match once.
//
// [Open] returns the [Board] of a store, and [Board.Submit] is how a result gets
// onto it. [Board.HandIn] and [Board.Uphold] settle a match that has two endings.
// The store holds every result and its proof. Memory holds only each competition's
// terms and ladder, which change after the store has and are rebuilt from it at start.
// A refusal is a [*client.Error].
package leaderboard

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

const (
	competitions storage.Table[client.Competition] = "competition" // by ID
	results      storage.Table[client.Result]      = "result"      // by ID and match
	feeds        storage.Table[game.Digest]        = "feed"        // by ID, player or "all", and age
	proofs       storage.Table[string]             = "evidence"    // proof files, by digest
	matchFiles   storage.Table[string]             = "match-file"  // of disputed matches, by the hash of their actions
)

// A Board is all of a server's competitions. It is safe for concurrent use.
type Board struct {
	store *storage.Store
	games game.Games
	keys  *keys.Set
	// newContext returns the context of a new competition with this ID.
	newContext func(id string) string

	creating sync.Mutex
	mu       sync.RWMutex
	leagues  map[string]*league
}

// A league is a competition in memory.
type league struct {
	// hearing is held while a result gains a match file. It is taken before writing,
	// so that the replays of its other files hold up no upload.
	hearing sync.Mutex
	// writing is held from when a change is judged until it is stored and applied.
	writing sync.Mutex

	// mu is never held across a write, so readers do not wait for the disk. To change
	// what follows takes both locks, and to read the first four takes either.
	mu          sync.Mutex
	competition client.Competition
	names       standings.Roster // of present and former players
	ladder      standings.Ladder
	suspended   map[game.Digest]aggregator.Summary
	table       []standings.Rated // nil until it is next asked for
}

func newLeague(c client.Competition) *league {
	return &league{competition: c, names: c.AllNames(), suspended: map[game.Digest]aggregator.Summary{}}
}

// add gives a result its place in memory, and remove takes that back.
func (l *league) add(result client.Result) {
	if result.Counts() {
		l.ladder.Add(result.AsRuled())
	} else if !result.Void {
		l.suspended[result.Match] = result.Summary
	}
}

func (l *league) remove(result client.Result) {
	if result.Counts() {
		l.ladder.Remove(result.AsRuled())
	}
	delete(l.suspended, result.Match)
}

// met returns how much of their limit two players have used. A suspended match keeps
// its place, since a ruling will make it count.
func (l *league) met(a, b action.PublicKey) int {
	met := l.ladder.Between(a, b)
	for _, match := range l.suspended {
		if slices.Contains(match.Players, a) && slices.Contains(match.Players, b) {
			met++
		}
	}
	return met
}

// RandomContext returns a context that no other competition has, on any server.
func RandomContext(id string) string { return id + "/" + strings.ToLower(rand.Text()) }

// Open reads a store's competitions. It fails if one that is not closed was pinned
// to other keys than the set's. Each new competition gets its context from newContext.
func Open(store *storage.Store, games game.Games, set *keys.Set, newContext func(id string) string) (*Board, error) {
	b := &Board{store: store, games: games, keys: set, newContext: newContext, leagues: map[string]*league{}}
	for entry, err := range competitions.Scan(store, "", "") {
		if err != nil {
			return nil, err
		}
		c := entry.Row
		// The matches of one that was stored without a context were played under its ID.
		c.Context = cmp.Or(c.Context, c.ID)
		if c.Status(time.Now()) != client.Closed {
			if err := c.CheckKeys(set.Verifier()); err != nil {
				return nil, err
			}
		}
		l := newLeague(c)
		for result, err := range results.Scan(store, c.ID+"/", "") {
			if err != nil {
				return nil, err
			}
			l.add(result.Row)
		}
		b.leagues[c.ID] = l
	}
	return b, nil
}

func (b *Board) league(id string) (*league, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if l := b.leagues[id]; l != nil {
		return l, nil
	}
	return nil, notFound("there is no competition %.70q", id)
}

func notFound(format string, args ...any) error {
	return client.Refusal(http.StatusNotFound, "not_found", format, args...)
}

// commit stores a change, and only then shows it. The caller holds l.writing.
func (l *league) commit(store *storage.Store, writes []storage.Write, apply func()) error {
	if err := store.Commit(writes...); err != nil {
		return fmt.Errorf("storing a change to %s: %w", l.competition.ID, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	apply()
	l.table = nil
	return nil
}

func (l *league) describe() client.Competition {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.competition
	c.Counted = l.ladder.Matches()
	return c
}

// Competition returns one competition, whose slices must not be changed.
func (b *Board) Competition(id string) (client.Competition, error) {
	l, err := b.league(id)
	if err != nil {
		return client.Competition{}, err
	}
	return l.describe(), nil
}

// Names returns a competition's present and former players by key, which must not be changed.
func (b *Board) Names(id string) (standings.Roster, error) {
	l, err := b.league(id)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.names, nil
}

// Competitions returns every competition, newest first.
func (b *Board) Competitions() (all []client.Competition) {
	b.mu.RLock()
	leagues := slices.Collect(maps.Values(b.leagues))
	b.mu.RUnlock()
	for _, l := range leagues {
		all = append(all, l.describe())
	}
	slices.SortFunc(all, func(a, b client.Competition) int {
		return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID))
	})
	return all
}
