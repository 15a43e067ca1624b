package leaderboard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/keys"
)

// Create adds a competition under its game's latest rules.
func (b *Board) Create(ctx context.Context, terms competition.Terms) (competition.Competition, error) {
	b.creating.Lock()
	defer b.creating.Unlock()
	if terms.Referee == nil && !terms.NoReferee {
		terms.Referee = new(b.referee)
	}
	c, err := competition.New(b.games, terms)
	if err != nil {
		return c, err
	}
	c, err = c.OnServer(c.IsRefereedBy(&b.referee))
	if err != nil {
		return c, err
	}
	if _, err := b.state(c.ID); err == nil {
		return c, httpapi.Errorf(httpapi.CodeExists, "there is already a competition %q", c.ID)
	}
	// To make keys takes a while, which is wasted if the competition cannot then be stored.
	if err := b.store.Writable(); err != nil {
		return c, err
	}
	if err := b.ensureKeys(ctx, c); err != nil {
		return c, err
	}
	if err := b.ensureMergeKeys(ctx, c); err != nil {
		return c, err
	}
	c.Context = b.newContext(c.ID)
	c.Created = time.Now().UTC()
	c, err = c.PinnedTo(b.games, b.keys)
	if err != nil {
		return c, err
	}
	if err := b.store.Commit(putCompetition(c)); err != nil {
		return c, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.states[c.ID] = newState(c)
	return c, nil
}

// ensureKeys makes the keys of a game's actions and of fold/17, if the set lacks them.
// Those take seconds, prove a match of any length, and are known to every client.
// Packs and other folds can take minutes, so they are pinned only if the set has them.
func (b *Board) ensureKeys(ctx context.Context, c competition.Competition) error {
	g, err := b.games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return err
	}
	if _, err := b.keys.Ensure(ctx, keys.ActionCircuit(g)); err != nil {
		return err
	}
	_, foldErr := b.keys.Ensure(ctx, aggregator.FoldCircuit(fold.CoarseClasses()[0]))
	if !errors.Is(foldErr, keys.ErrMissing) {
		return foldErr
	}
	// An imported set makes no keys, and any other fold of its own will do.
	for _, class := range fold.Classes() {
		_, err := b.keys.Verifier().Key(aggregator.FoldCircuit(class).Name)
		if !errors.Is(err, keys.ErrMissing) {
			return err
		}
	}
	return foldErr
}

// ensureMergeKeys makes the keys of the lift and the join, if the terms accept merged proofs and the set lacks them.
// The server makes them at no other time.
func (b *Board) ensureMergeKeys(ctx context.Context, c competition.Competition) error {
	if !c.MergedProofs {
		return nil
	}
	for _, circuit := range aggregator.MergeCircuits() {
		_, err := b.keys.Ensure(ctx, circuit)
		if errors.Is(err, keys.ErrMissing) {
			const advice = "merged proofs need them, and an imported set makes none, so import the lift and the join " +
				"from whoever made the set, or add them by a second ceremony"
			return fmt.Errorf("%w; %s", err, advice)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepareAmendment makes any keys that a patch calls for. It holds no lock, so uploads go on meanwhile.
func (b *Board) prepareAmendment(ctx context.Context, c competition.Competition, patch competition.Patch) error {
	if patch["merged_proofs"] == nil {
		return nil
	}
	// To make the keys is wasted if the change is then refused.
	c, err := b.amended(c, patch)
	if err != nil {
		return err
	}
	if err := c.CheckKeys(b.keys.Verifier()); err != nil {
		return err
	}
	if err := b.store.Writable(); err != nil {
		return err
	}
	return b.ensureMergeKeys(ctx, c)
}

// Amend changes the terms that results must meet from now on. Those already counted
// stay counted.
func (b *Board) Amend(ctx context.Context, id string, patch competition.Patch) (competition.Competition, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Competition{}, err
	}
	if err := b.prepareAmendment(ctx, s.describe(), patch); err != nil {
		return competition.Competition{}, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	c, err := b.amended(s.competition, patch)
	if err != nil {
		return c, err
	}
	c.Former, err = b.formerPlayers(s.competition, c.Terms)
	if err != nil {
		return c, err
	}
	c, err = c.PinnedTo(b.games, b.keys)
	if err != nil {
		return c, err
	}
	err = s.commit(b.store, s.put(c), func() { s.setCompetition(c) })
	return s.describe(), err
}

// amended returns a competition with new terms, under which the server is the referee if nobody else is.
func (b *Board) amended(c competition.Competition, patch competition.Patch) (competition.Competition, error) {
	c, err := c.Amended(b.games, patch.WithDefaultReferee(c.Terms, b.referee))
	if err != nil {
		return c, err
	}
	return c.OnServer(c.IsRefereedBy(&b.referee))
}

// formerPlayers returns those who have a result in c, and are not on the roster of its next terms.
func (b *Board) formerPlayers(c competition.Competition, next competition.Terms) ([]competition.Entrant, error) {
	staying := next.Names()
	var former []competition.Entrant
	for _, entrant := range slices.Concat(c.Former, c.Roster) {
		if _, stays := staying[entrant.Key]; stays {
			continue
		}
		hasResults, err := b.hasResults(c.ID, entrant.Key)
		if err != nil {
			return nil, err
		}
		if hasResults {
			former = append(former, entrant)
		}
	}
	return former, nil
}
