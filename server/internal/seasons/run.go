package seasons

import (
	"context"
	"errors"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/rollup"
)

// maxRound is the most results that one round looks at. It bounds the memory, and how long a season that is far
// behind keeps the others waiting.
const maxRound = 256

// Run brings each season up to date, now and then, until ctx ends. Each proof is stored as it is made, so to stop
// loses little.
func (k *Keeper) Run(ctx context.Context) {
	if k.Every == 0 {
		return
	}
	for ctx.Err() == nil {
		if isBehind := k.giveEachARound(ctx); isBehind {
			continue
		}
		select {
		case <-time.After(k.Every):
		case <-k.asked:
		case <-ctx.Done():
		}
	}
}

// giveEachARound reports whether any season had more results than one round takes.
func (k *Keeper) giveEachARound(ctx context.Context) (isBehind bool) {
	for _, c := range k.Board.Competitions() {
		if k.ForAll {
			_ = k.start(c) // Whoever asks for the proof is told why there is none.
		}
		s := k.find(c.ID)
		if s == nil {
			continue
		}
		err := k.advance(ctx, s)
		if err != nil && ctx.Err() == nil {
			k.Log.Error("a round of the season proof failed, and will be tried again",
				"competition", s.id, "error", err)
		}
		isBehind = isBehind || err == nil && len(s.pending) > 0
	}
	return isBehind
}

// advance adds one round to a season, if any result has changed.
func (k *Keeper) advance(ctx context.Context, s *season) error {
	changed, err := k.Board.ChangedResults(s.id)
	if err != nil {
		return err
	}
	s.pending = append(s.pending, changed...)
	if len(s.pending) == 0 {
		return nil
	}
	if err := k.awaitIdle(ctx); err != nil {
		return err
	}
	matches := s.pending[:min(maxRound, len(s.pending))]
	round, err := k.roundOf(s, matches) // round.go
	if err != nil {
		return err
	}
	if len(round.Inputs) > 0 || len(round.Amendments) > 0 {
		if err := k.add(ctx, s, round); err != nil {
			return err
		}
	}
	s.pending = s.pending[len(matches):]
	return nil
}

func (k *Keeper) add(ctx context.Context, s *season, round rollup.Round) error {
	if k.OnRound != nil {
		ended := k.OnRound()
		defer ended()
	}
	if local, isLocal := k.Executor.(*aggregator.Local); isLocal {
		defer local.DropMergeKeys()
	}
	added, err := s.Add(ctx, k.prover(), round)
	if errors.Is(err, rollup.ErrNotFound) {
		return nil // It has new players, but no match that could start its proof.
	}
	if err != nil {
		return err
	}
	for _, refused := range added.Refused {
		if refused.Code != rollup.CodeAlreadyIn {
			k.Log.Warn("a result stays out of the season proof",
				"competition", s.id, "match", refused.Match, "code", refused.Code, "reason", refused.Message)
		}
	}
	if added.Steps > 0 {
		k.Log.Info("extended a season proof", "competition", s.id, "matches", len(added.Matches), "steps", added.Steps)
	}
	return nil
}

// prover packs, so that many matches share a fold and its lift. That is quicker than to fold their stored leaves.
func (k *Keeper) prover() rollup.Prover {
	pipeline := k.Queue.Pipeline()
	pipeline.Packing = aggregator.PackIfLong
	pipeline.MaxMemory = k.MaxMemory
	if executor, provesAssigned := k.Executor.(aggregator.AssignedProver); provesAssigned {
		pipeline.Executor = behindJobs{AssignedProver: executor, keeper: k}
	}
	return rollup.Prover{Pipeline: pipeline}
}
