package rollup

import (
	"crypto/rand"
	"sync"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A Season is a season in its operator's store. It is safe for concurrent use, but a store must have only one.
type Season struct {
	store  Store
	games  game.Games
	game   *rules.Game
	terms  fixedTerms
	starts []arith.Value

	// adding is held for a whole round, and mu only while the store and the head change.
	adding sync.Mutex
	mu     sync.RWMutex
	head   head
}

// A head is the record of where a season stands. It changes with the other records, once in each round.
type head struct {
	Terms    Terms              `json:"terms"`
	Operator *action.PrivateKey `json:"operator"`
	// ID is the digest of the first state.
	ID      game.Digest `json:"id"`
	State   state       `json:"state"`
	Earlier Earlier     `json:"earlier"`
	// There are none of these until the first round.
	Keys  Keys               `json:"keys,omitzero"`
	Proof aggregator.Groth16 `json:"proof,omitzero"`
}

// Create starts a season in a store that has none, and makes its operator's key. Players can be added later.
func Create(store Store, games game.Games, terms Terms, roster []Entrant) (*Season, error) {
	existing, err := store.Get(headKey)
	if err != nil {
		return nil, err
	}
	if existing != nil {
		return nil, ErrExists
	}
	operator, err := action.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	terms.Operator = operator.Public()
	r := recordsIn(store)
	season, err := newSeason(store, games, head{Terms: terms, Operator: operator}, r)
	if err != nil {
		return nil, err
	}
	founders, err := terms.rowsOf(roster)
	if err != nil {
		return nil, badTerms("%v", err)
	}
	arith.Run(func(s arith.Scope) { season.head.State = firstState(s, r, season.terms, founders) })
	season.head.ID = season.head.State.knownDigest()
	for number, e := range roster {
		put(r, numberPrefix+e.Key.String(), number)
	}
	put(r, headKey, season.head)
	return season, r.commit()
}

// Open returns a store's season, or fails with [ErrNotFound].
func Open(store Store, games game.Games) (*Season, error) {
	r := recordsIn(store)
	h := get[*head](r, headKey, nil)
	if r.err != nil {
		return nil, r.err
	}
	if h == nil {
		return nil, notFound("there is no such season")
	}
	return newSeason(store, games, *h, nil)
}

// newSeason checks a head's terms. It records the tree of their setups, unless r is nil.
func newSeason(store Store, games game.Games, h head, r *records) (*Season, error) {
	g, err := h.Terms.findGame(games)
	if err != nil {
		return nil, err
	}
	starts, err := h.Terms.starts(g)
	if err != nil {
		return nil, err
	}
	terms, err := h.Terms.fixed(setupsRoot(r, starts))
	return &Season{store: store, games: games, game: g, terms: terms, starts: starts, head: h}, err
}

func setupsRoot(r *records, starts []arith.Value) (root arith.Value) {
	arith.Run(func(s arith.Scope) { root = setupTree.build(s, r, inOrder(starts)) })
	return root
}

func (s *Season) currentHead() head {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.head
}

// ID names the season. It is a digest of its terms and its first roster, which each proof and receipt is bound to.
func (s *Season) ID() game.Digest { return s.currentHead().ID }

// Terms returns what the season holds each match to.
func (s *Season) Terms() Terms { return s.currentHead().Terms }

// Counts returns how far the season's proof reaches.
func (s *Season) Counts() Counts { return s.currentHead().State.Counts.plain() }

// read calls f with the season as it is between two rounds. It fails if any record could not be read.
func (s *Season) read(f func(h head, r *records) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	r := recordsIn(s.store)
	err := f(s.head, r)
	if r.err != nil {
		return r.err
	}
	return err
}

// absent is the number of a player, or the place of a match, that a season does not have.
const absent = -1

func numberOfPlayer(r *records, key action.PublicKey) int {
	return get(r, numberPrefix+key.String(), absent)
}
func placeOfMatch(r *records, match game.Digest) int {
	return get(r, placePrefix+match.String(), absent)
}
