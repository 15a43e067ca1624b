// Package seasons keeps the season proofs of a server's competitions up to date, in the background.
//
// [Open] returns a [Keeper], and [Keeper.Run] does the work. The leaderboard decides what counts, and a season only
// follows it. A result that a season refuses still counts, and an audit fetches its own proof.
package seasons

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rollup/seasonstore"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/leaderboard"
	"github.com/turnfold/turnfold/storage"
)

// Config is what a keeper works with.
type Config struct {
	Store *storage.Store
	Games game.Games
	Board *leaderboard.Board
	Queue *jobs.Queue
	// Executor is the queue's own, without any wrapper that hides [aggregator.AssignedProver].
	Executor aggregator.Executor
	Referee  action.Signer
	Log      *slog.Logger
	Options
}

// Options say which season proofs a server keeps. The zero value starts none, and brings none up to date.
type Options struct {
	// Unavailable says why no round may be proved. It matters only if Every is 0.
	Unavailable string
	// Every is the least time from the end of one round to the start of the next.
	Every time.Duration
	// ForAll starts a season for each competition that has a result, without waiting for someone to ask.
	ForAll bool
	// MaxMemory is as in [aggregator.Pipeline].
	MaxMemory uint64
	// OnRound, if set, is called before a round is proved. What it returns is called afterwards.
	OnRound func() (ended func())
}

// A Keeper is all of a server's seasons. It is safe for concurrent use.
type Keeper struct {
	Config
	// asked wakes Run when a season has been started.
	asked chan struct{}

	mu      sync.Mutex
	seasons map[string]*season // by the competition's ID
}

// A season is one competition's.
type season struct {
	*rollup.Season
	id string
	// pending are the results that it may not be up to date with. Only Run uses it.
	pending []game.Digest

	// file is the season's file as it was after fileRound rounds.
	mu        sync.Mutex
	file      string
	fileRound int
}

// Open reads the store's seasons.
func Open(config Config) (*Keeper, error) {
	k := &Keeper{Config: config, asked: make(chan struct{}, 1), seasons: map[string]*season{}}
	for _, c := range k.Board.Competitions() {
		opened, err := rollup.Open(seasonstore.OfCompetition(k.Store, c.ID), k.Games)
		switch {
		case errors.Is(err, rollup.ErrNotFound):
		case errors.Is(err, rollup.ErrTerms):
			k.Log.Warn("a season proof cannot be kept", "competition", c.ID, "error", err)
		case err != nil:
			return nil, err
		default:
			k.seasons[c.ID] = &season{Season: opened, id: c.ID}
		}
	}
	return k, nil
}

func (k *Keeper) find(id string) *season {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.seasons[id]
}

// proved returns a competition's season, if that has a proof.
func (k *Keeper) proved(id string) (*season, error) {
	if _, err := k.Board.Competition(id); err != nil {
		return nil, err
	}
	s := k.find(id)
	if s == nil || s.Counts().Rounds == 0 {
		return nil, noProof(id, "")
	}
	return s, nil
}

func noProof(id, why string) error {
	return httpapi.Errorf(httpapi.CodeNotFound, "%s has no season proof%s", id, why)
}

// Season returns a competition's season for reading. It is refused unless that has a proof.
func (k *Keeper) Season(id string) (*rollup.Season, error) {
	s, err := k.proved(id)
	if err != nil {
		return nil, err
	}
	return s.Season, nil
}

// File returns a competition's newest season file. If there is none it starts the season, and says what to expect.
func (k *Keeper) File(id string) (string, error) {
	c, err := k.Board.Competition(id)
	if err != nil {
		return "", err
	}
	if s, err := k.proved(id); err == nil {
		return s.newestFile()
	}
	if err := k.start(c); err != nil {
		return "", err
	}
	select {
	case k.asked <- struct{}{}:
	default: // A signal is already waiting.
	}
	return "", noProof(id, " yet; the server is making one, so ask again in a minute or two")
}

func (s *season) newestFile() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fileRound == s.Counts().Rounds {
		return s.file, nil
	}
	proof, err := s.Proof()
	if err != nil {
		return "", err
	}
	text, err := proof.Marshal()
	if err != nil {
		return "", err
	}
	s.file = string(text)
	s.fileRound = proof.Claim.Counts.Rounds
	return s.file, nil
}

// start gives a competition a season, unless it has one. A season's terms never change, so it waits for the first
// result, by when an operator has usually settled them.
func (k *Keeper) start(c competition.Competition) error {
	if k.Every == 0 {
		return noProof(c.ID, ": "+cmp.Or(k.Unavailable, "this server keeps none"))
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.seasons[c.ID] != nil {
		return nil
	}
	if c.Counted == 0 {
		return noProof(c.ID, ", as it has no result yet")
	}
	if err := k.checkCanProve(c); err != nil {
		return err
	}
	created, err := rollup.Create(seasonstore.OfCompetition(k.Store, c.ID), k.Games, c.SeasonTerms(), c.SeasonRoster())
	if errors.Is(err, rollup.ErrTerms) {
		return noProof(c.ID, fmt.Sprint(": ", err))
	}
	if err != nil {
		return err
	}
	k.seasons[c.ID] = &season{Season: created, id: c.ID}
	k.Log.Info("started a season proof", "competition", c.ID)
	return nil
}

// checkCanProve refuses a competition whose season would need keys that the set neither has nor may make.
func (k *Keeper) checkCanProve(c competition.Competition) error {
	g, err := k.Games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return noProof(c.ID, ": this server does not have its rules")
	}
	for _, circuit := range rollup.Circuits(g) {
		canProve, err := k.Queue.Keys.CanProve(circuit.Name)
		if err != nil {
			return err
		}
		if !canProve {
			return noProof(c.ID, ": the server's key set has no proving key for "+circuit.Name)
		}
	}
	return nil
}
