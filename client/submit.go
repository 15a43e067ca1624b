package client

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

// Submit uploads a game or tournament proof, flat or merged. A game that does not count is an
// [*Error], while a tournament's are named in the receipt. To repeat it is harmless.
func (c *Client) Submit(ctx context.Context, id string, proof *aggregator.Proof) (httpapi.Receipt, error) {
	file, err := proof.Marshal()
	if err != nil {
		return httpapi.Receipt{}, err
	}
	return fetch(ctx, c, post(c.route("competitions", id, "proofs"), file), decode[httpapi.Receipt])
}

// CheckBeforeProving finds out whether the terms would refuse a match, so that no proof is made in vain.
// It then returns a [*competition.Refusal]. The terms do not apply to a match that the server already has.
func (c *Client) CheckBeforeProving(
	ctx context.Context, target competition.Competition, games game.Games, setup game.Setup,
) error {
	start, err := setup.Begin(games)
	if err != nil {
		return err
	}
	_, err = c.Result(ctx, target.ID, start.Match())
	if !httpapi.HasStatus(err, http.StatusNotFound) {
		return err
	}
	if err := target.CheckOpen(time.Now()); err != nil {
		return err
	}
	if err := target.CheckEligible(games, setup); err != nil {
		return err
	}
	if target.MaxPerPair == 0 {
		return nil
	}
	return c.checkPairs(ctx, target, setup.Players)
}

// checkPairs fails if any two of some players have had all the matches that count.
func (c *Client) checkPairs(ctx context.Context, target competition.Competition, players []game.Player) error {
	mostMet := 0
	for i, player := range players[:len(players)-1] {
		record, err := c.Player(ctx, target.ID, player.Key)
		if err != nil {
			return err
		}
		for _, opponent := range record.Opponents {
			if slices.ContainsFunc(players[i+1:], func(p game.Player) bool { return p.Key == opponent.Key }) {
				mostMet = max(mostMet, opponent.Played)
			}
		}
	}
	return target.CheckPair(mostMet)
}

// A Submission is what came of [Client.SubmitMatch].
type Submission struct {
	httpapi.Receipt
	// HandedIn holds if the match file was sent, and so is now public.
	HandedIn bool
	// Ruling is the one that the result then had, if any.
	Ruling *competition.Ruling
	// Answered holds if the server has judged the proof, so that to send it again would add nothing.
	Answered bool
}

// SubmitMatch uploads the game proof of a match. If the match turns out to be disputed, it also hands in the file.
// It fails unless the proof's ending then counts, and even so the submission says how far it came.
func (c *Client) SubmitMatch(
	ctx context.Context, id string, m *game.Match, proof *aggregator.Proof,
) (Submission, error) {
	receipt, uploadErr := c.Submit(ctx, id, proof)
	isKnownMatch := httpapi.HasCode(uploadErr, competition.CodeDispute) ||
		httpapi.HasCode(uploadErr, competition.CodeVoid)
	if uploadErr != nil && !isKnownMatch {
		return Submission{}, uploadErr
	}
	submission := Submission{Receipt: receipt, Answered: true}
	if receipt.Counted > 0 {
		return submission, nil
	}

	// The actions stay private unless the match has two proved endings.
	claim := proof.Claim.Matches[0]
	result, err := c.Result(ctx, id, claim.Match)
	if err != nil {
		return submission, err
	}
	if len(result.Disputes) == 0 {
		return submission, uploadErr
	}
	result, err = c.HandIn(ctx, id, claim.Match, m)
	if err != nil {
		return submission, fmt.Errorf("the match is disputed, and the server has its proof but not its file: %w", err)
	}
	submission.HandedIn = true
	submission.Ruling = result.Ruling
	if err := result.CheckCounts(claim.Outcome); err != nil {
		return submission, err
	}
	if uploadErr != nil {
		// The upload alone was refused, so it is the file that has made this ending count.
		submission.Counted = 1
		submission.Matches = []httpapi.Verdict{httpapi.NewVerdict(claim.Summary, http.StatusCreated, nil)}
	}
	return submission, nil
}
