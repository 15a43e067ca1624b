package storage

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// A Part is a stored proof of some of the actions of a wider one, with the narrower proofs that lie within it.
type Part struct {
	Record
	// End is the state after its last action, which says what turn and phase that was in.
	End   game.State
	Parts []*Part
}

// Parts returns the stored proofs that lie within a proof of one match, in the order of their actions: phases under
// their turns, and so on. They need not be what the proof was made from. If the store has the match, those of any
// other ending are left out.
func (s *Store) Parts(whole Record, games game.Games) ([]*Part, error) {
	records, _, err := s.recordsOfMatches(whole.Match.String())
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return !whole.holds(r) })
	if len(records) == 0 {
		return nil, nil
	}
	states, err := s.statesLeadingTo(whole, games)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(records, func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.FirstAction, b.FirstAction), compareWidth(b, a), a.Stored.Compare(b.Stored))
	})

	top := &Part{Record: whole}
	for _, r := range records {
		proof, end, err := s.proofAndEnd(r)
		if err != nil {
			return nil, err
		}
		if states == nil || states[end.String()] {
			top.add(&Part{Record: r, End: proof.Claim.Matches[0].To})
		}
	}
	return top.Parts, nil
}

// add puts a part under the narrowest that holds it. Parts must come in order, and the wider first.
func (p *Part) add(part *Part) {
	for len(p.Parts) > 0 && p.Parts[len(p.Parts)-1].holds(part.Record) {
		p = p.Parts[len(p.Parts)-1]
	}
	p.Parts = append(p.Parts, part)
}

// holds reports whether a proof of the same match is narrower than r, and within its actions. No game is within
// another proof, as a shorter game is another ending.
func (r Record) holds(other Record) bool {
	if r.Matches > 1 || other.Matches > 1 || isGame(other) {
		return false
	}
	return r.FirstAction <= other.FirstAction && other.LastAction() <= r.LastAction() && compareWidth(r, other) > 0
}

// levelsOfSameActions are those that proofs of the same actions can have, narrowest first.
var levelsOfSameActions = []game.Level{game.LevelAction, game.LevelPhase, game.LevelTurn, game.LevelGame}

func compareWidth(a, b Record) int {
	levelOfA := slices.Index(levelsOfSameActions, a.Level)
	levelOfB := slices.Index(levelsOfSameActions, b.Level)
	return cmp.Or(cmp.Compare(a.Actions, b.Actions), cmp.Compare(levelOfA, levelOfB))
}

// statesLeadingTo returns the states of a stored match file that reaches the end of a proof, or nil if none does.
func (s *Store) statesLeadingTo(r Record, games game.Games) (stateSet, error) {
	_, end, err := s.proofAndEnd(r)
	if err != nil {
		return nil, err
	}
	var found stateSet
	err = s.scan(makeKey(matchPrefix, r.Match), func(key string, file []byte) error {
		if found != nil {
			return nil
		}
		match, err := game.ReadMatch(bytes.NewReader(file))
		if err != nil {
			return damagedValue(key, err)
		}
		_, final := splitKey(matchPrefix, key)
		states := stateSet{final: true}
		// A match of a game that this program does not know cannot be replayed, and so tells nothing.
		if replayErr := states.addMatch(match, games); replayErr == nil && states[end.String()] {
			found = states
		}
		return nil
	})
	return found, err
}

// proofAndEnd returns a record's proof, and the digest of the last state that it reaches.
func (s *Store) proofAndEnd(r Record) (*aggregator.Proof, game.Digest, error) {
	proof, err := s.Proof(r)
	if err != nil {
		return nil, game.Digest{}, err
	}
	var spans []aggregator.Span
	for _, statement := range proof.Statements {
		for _, run := range statement.Runs() {
			spans = append(spans, run.Spans...)
		}
	}
	if len(spans) == 0 || len(proof.Claim.Matches) == 0 {
		return nil, game.Digest{}, damagef("the store is damaged: proof %s is empty", r.ID.Short())
	}
	return proof, spans[len(spans)-1].To, nil
}
