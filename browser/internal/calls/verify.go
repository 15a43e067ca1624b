package calls

import (
	"context"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
)

// A verified is what a proof shows.
type verified struct {
	Level   game.Level    `json:"level"`
	Matches []provedMatch `json:"matches"`
}

type provedMatch struct {
	Match   game.Digest        `json:"match"`
	Game    string             `json:"game"`
	Context string             `json:"context"`
	Players []action.PublicKey `json:"players"`
	Actions int                `json:"actions"`
	Outcome game.Outcome       `json:"outcome"`
}

func shownBy(claim aggregator.Claim) verified {
	shown := verified{Level: claim.Level()}
	for _, m := range claim.Summaries() {
		shown.Matches = append(shown.Matches, provedMatch{
			Match: m.Match, Game: m.Game, Context: m.Context,
			Players: m.Players, Actions: m.Actions, Outcome: m.Outcome,
		})
	}
	return shown
}

// verify takes only the proof of a finished game or of several, since a lesser one shows no result.
func (e *Engine) verify(_ context.Context, r fileRequest) (verified, error) {
	proof, err := aggregator.ReadProof(strings.NewReader(r.File))
	if err != nil {
		return verified{}, err
	}
	return withVerifier(e.keys, func(own *keys.Verifier) (verified, error) {
		if err := (aggregator.Verifier{Games: e.games, Keys: own}).Verify(proof); err != nil {
			return verified{}, err
		}
		return shownBy(proof.Claim), nil
	})
}

func (e *Engine) verifySeason(_ context.Context, r fileRequest) (*rollup.Report, error) {
	proof, err := rollup.ReadProof(strings.NewReader(r.File))
	if err != nil {
		return nil, err
	}
	return withVerifier(e.keys, func(own *keys.Verifier) (*rollup.Report, error) {
		return rollup.Verifier{Games: e.games, Keys: own}.Verify(proof)
	})
}

func (e *Engine) verifyReceipt(_ context.Context, r fileRequest) (*rollup.ReceiptReport, error) {
	receipt, err := rollup.ReadReceipt(strings.NewReader(r.File))
	if err != nil {
		return nil, err
	}
	return withVerifier(e.keys, func(own *keys.Verifier) (*rollup.ReceiptReport, error) {
		return rollup.Verifier{Games: e.games, Keys: own}.VerifyReceipt(receipt)
	})
}
