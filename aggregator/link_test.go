package aggregator_test

import (
	"errors"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

func TestLink(t *testing.T) {
	part := func(s aggregator.Selection) *aggregator.Proof { return proofOf(sevenActions(), s) }
	earlyPhase := part(aggregator.Selection{Turn: 1, Phase: "early"})
	grab := part(aggregator.Selection{Action: 3})
	secondTurn := part(aggregator.Selection{Turn: 2})
	lastAction := part(aggregator.Selection{Action: 7})

	firstTurn := must(verifier.Link(grab, earlyPhase))
	if err := verifier.VerifyLevel(reread(firstTurn), game.LevelTurn); err != nil {
		t.Fatal(err)
	}
	whole := must(verifier.Link(secondTurn, lastAction, firstTurn))
	if err := verifier.Verify(reread(whole)); err != nil {
		t.Fatal(err)
	}
	if winner := *whole.Claim.Matches[0].Winner; winner != 0 || len(whole.Proofs) != 4 {
		t.Fatalf("seat %d wins, by %d proofs", winner, len(whole.Proofs))
	}

	ofAnotherMatch := proofOf(nimMatch(4, 7), aggregator.Selection{Action: 3})
	for name, proofs := range map[string][]*aggregator.Proof{
		"a gap":         {firstTurn, lastAction},
		"an overlap":    {firstTurn, grab},
		"no level":      {firstTurn, secondTurn},
		"another match": {earlyPhase, ofAnotherMatch},
		"nothing":       {},
	} {
		if _, err := verifier.Link(proofs...); !errors.Is(err, aggregator.ErrLink) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	grab.Proofs[0] = lastAction.Proofs[0]
	if _, err := verifier.Link(earlyPhase, grab); !errors.Is(err, aggregator.ErrInvalid) {
		t.Errorf("a false part: got %v", err)
	}
}
