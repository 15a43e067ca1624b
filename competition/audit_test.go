package competition_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

// An uncountedSource has only results that do not count, and so is asked for no proof. The tests of
// packages client and server audit real proofs.
type uncountedSource struct {
	competition.Source
	cup     competition.Competition
	table   competition.Standings
	results []competition.Result
}

func (s *uncountedSource) Competition(context.Context, string) (competition.Competition, error) {
	return s.cup, nil
}

func (s *uncountedSource) Standings(context.Context, string) (competition.Standings, error) {
	return s.table, nil
}

func (s *uncountedSource) Results(context.Context, string) iter.Seq2[competition.Result, error] {
	return func(yield func(competition.Result, error) bool) {
		for _, result := range s.results {
			if !yield(result, nil) {
				return
			}
		}
	}
}

func newUncountedSource() *uncountedSource {
	s := &uncountedSource{cup: newCup(), results: make([]competition.Result, 2)}
	s.table.Standings = new(standings.Ratings).Rank(s.cup.Names())
	s.results[0].Match = game.Digest{1}
	s.results[0].Void = true
	s.results[1].Match = game.Digest{2}
	s.results[1].Suspended = true
	s.results[1].Disputes = make([]competition.Dispute, 1)
	return s
}

func TestAnAuditListsWhatDoesNotCount(t *testing.T) {
	a := must(competition.Auditor{Source: newUncountedSource()}.Audit(t.Context(), "cup"))
	isListed := slices.Equal(a.Void, []game.Digest{{1}}) && slices.Equal(a.Suspended, []game.Digest{{2}})
	if !isListed || !slices.Equal(a.Disputed, a.Suspended) || len(a.Counted) > 0 || len(a.Unsettled()) > 0 {
		t.Errorf("the audit is %+v", a)
	}
}

func TestAnAuditRefusesATableWithoutProofs(t *testing.T) {
	for name, falsify := range map[string]func(*uncountedSource){
		"a win":           func(s *uncountedSource) { s.table.Standings[0].Wins++ },
		"a rating":        func(s *uncountedSource) { s.table.Standings[0].Rating += 2 },
		"a match":         func(s *uncountedSource) { s.table.Counted++ },
		"a missing row":   func(s *uncountedSource) { s.table.Standings = s.table.Standings[:1] },
		"another player":  func(s *uncountedSource) { s.table.Standings[0].Key = stranger.Public() },
		"another context": func(s *uncountedSource) { s.cup.Context = "plate/1" },
	} {
		source := newUncountedSource()
		falsify(source)
		_, err := competition.Auditor{Source: source}.Audit(t.Context(), "cup")
		if !errors.Is(err, competition.ErrAudit) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
