package aggregator_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
)

// resigned returns another ending of the match of seven actions, in which a seat resigns at once.
func resigned(seat int) *game.Match {
	hotseat, _, err := game.Simulation{Game: nim.Game, Seed: 1, Actions: 7}.Start(context.Background())
	check(err)
	must(hotseat.Play(context.Background(), rules.Action{Seat: seat, Kind: action.Resign}))
	return &hotseat.Match
}

// cup proves three packed matches in one fold, and one with secrets in another. It carries the
// proof of a fifth. One match is entered twice.
var cup = sync.OnceValue(func() *aggregator.Proof {
	plans := []*aggregator.Plan{must(verifier.Carry(proofOf(sevenActions(), wholeGame)))}
	for _, m := range []*game.Match{nimMatch(5, 1), wolfMatch(), nimMatch(6, 4), nimMatch(7, 5), nimMatch(6, 4)} {
		file := must(m.Marshal())
		plans = append(plans, must(verifier.Admit(bytes.NewReader(file))))
	}
	tournament := must(aggregator.Tournament(plans))
	return must(shared.Prove(context.Background(), tournament)).Proof
})

func TestTournament(t *testing.T) {
	skipIfShort(t)
	honest := cup()
	if err := verifier.Verify(reread(honest)); err != nil {
		t.Fatal(err)
	}
	matches := len(honest.Claim.Matches)
	inFirstFold := len(honest.Statements[0].Spans)
	if matches != 5 || len(honest.Proofs) != 3 || inFirstFold != 3 {
		t.Fatalf("%d matches in %d proofs, with %d in the first", matches, len(honest.Proofs), inFirstFold)
	}
	carried := proofOf(sevenActions(), wholeGame)
	if !bytes.Equal(honest.Proofs[2], carried.Proofs[0]) {
		t.Error("the carried proof has changed")
	}
}

func TestForgedTournaments(t *testing.T) {
	skipIfShort(t)
	// outsideFirstFold counts the matches of the cup that come after those of its first fold.
	const outsideFirstFold = 2
	type matches = []aggregator.MatchClaim
	added := planOf(nimMatch(8, 2), wholeGame)
	firstTurn := planOf(nimMatch(7, 5), aggregator.Selection{Turn: 1})
	for name, forge := range map[string]func(matches) matches{
		"dropped":  func(m matches) matches { return m[1:] },
		"added":    func(m matches) matches { return slices.Concat(added.Claim.Matches, m) },
		"repeated": func(m matches) matches { return slices.Concat(m[:1], m) },
		"reordered": func(m matches) matches {
			m[0], m[1] = m[1], m[0]
			return m
		},
		"cut short": func(m matches) matches {
			m[2] = firstTurn.Claim.Matches[0]
			return m
		},
		"won by another": func(m matches) matches {
			slices.Reverse(m[1].To.Scores)
			m[1].Winner = new(1 - *m[1].Winner)
			return m
		},
	} {
		p := reread(cup())
		p.Claim.Matches = forge(p.Claim.Matches)
		if err := verifier.Verify(p); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("a match %s: got %v", name, err)
		}

		// The forger now makes the first fold's spans agree with the claim.
		p.Statements[0].Spans = nil
		for _, claim := range p.Claim.Matches[:len(p.Claim.Matches)-outsideFirstFold] {
			p.Statements[0].Spans = append(p.Statements[0].Spans, spanOf(claim))
		}
		if err := verifier.Verify(p); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("a match %s, with spans that agree: got %v", name, err)
		}
	}
}

func TestTournamentCountsEachMatchOnce(t *testing.T) {
	skipIfShort(t)
	whole := planOf(sevenActions(), wholeGame)
	ownProof := must(verifier.Carry(proofOf(sevenActions(), wholeGame)))
	firstTurn := planOf(sevenActions(), aggregator.Selection{Turn: 1})
	for name, c := range map[string]struct {
		other *aggregator.Plan
		want  error
	}{
		"the same winner by another path": {planOf(resigned(1), wholeGame), nil},
		"its own proof":                   {ownProof, nil},
		"another winner":                  {planOf(resigned(0), wholeGame), aggregator.ErrDispute},
		"a proof of it and of others":     {must(verifier.Carry(cup())), aggregator.ErrOverlap},
		"a part of it":                    {firstTurn, aggregator.ErrSelection},
	} {
		joined, err := aggregator.Tournament([]*aggregator.Plan{whole, c.other})
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
		if err == nil && (len(joined.Claim.Matches) != 1 || joined.Level != game.LevelGame) {
			t.Errorf("%s: got a %s of %d matches", name, joined.Level, len(joined.Claim.Matches))
		}
	}
}
