package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

// ErrAudit reports standings that do not follow from a competition's proofs.
var ErrAudit = errors.New("the standings do not follow from the proofs")

// An Audit is a competition whose table follows from its proofs. It cannot show
// that the server left nothing out: each player must look for their own matches.
type Audit struct {
	Competition Competition       `json:"competition"`
	Standings   []standings.Rated `json:"standings"`
	// Counted are the matches in the table, and Void those that an admin took out.
	Counted []game.Digest `json:"counted"`
	Void    []game.Digest `json:"void"`
	// Disputed are the matches that have proofs of different winners, and Suspended
	// those of them that are out of the table until a ruling.
	Disputed  []game.Digest `json:"disputed"`
	Suspended []game.Digest `json:"suspended"`
	// Rulings are those on counted matches. The server's own follow from the match
	// files, and an admin's rest on the admin's word.
	Rulings map[game.Digest]Ruling `json:"rulings"`
	// Winners has the winning seat of each counted match, or nil for a draw.
	Winners map[game.Digest]*int `json:"winners"`
	// Ineligible are counted matches that the present terms would refuse. That is
	// innocent if the terms have changed since.
	Ineligible []game.Digest `json:"ineligible"`
	// Passengers are matches that share a tournament proof with one that counts,
	// and do not count themselves, or not with that winner.
	Passengers []game.Digest `json:"passengers"`
}

// Audit downloads and verifies the proof of every result that counts, and fails
// with [ErrAudit] unless they come to the server's wins, draws, losses and ratings.
// It calls keep, if not nil, once with each proof.
func (c *Client) Audit(ctx context.Context, id string, own aggregator.Verifier, keep func(Result, *aggregator.Proof) error) (*Audit, error) {
	competition, err := c.Competition(ctx, id)
	if err != nil {
		return nil, err
	}
	table, err := c.Standings(ctx, id)
	if err != nil {
		return nil, err
	}
	if CompetitionOf(competition.Context) != competition.ID {
		return nil, fmt.Errorf("%w: the context %.100q is not that of %s", ErrAudit, competition.Context, competition.ID)
	}
	a := auditor{api: c, id: id, own: own, counted: aggregator.Results{}}
	a.Competition = competition
	a.Standings = table.Standings
	a.Winners = map[game.Digest]*int{}
	a.Rulings = map[game.Digest]Ruling{}
	claims := map[keys.Digest][]aggregator.MatchClaim{}
	for result, err := range c.Results(ctx, id) {
		if err != nil {
			return nil, err
		}
		a.list(result)
		if !result.Counts() {
			continue
		}
		if claims[result.Proof] == nil {
			proof, err := c.Proof(ctx, id, result.Match)
			if err == nil {
				err = own.Verify(proof)
			}
			if err == nil && keep != nil {
				err = keep(result, proof)
			}
			if err != nil {
				return nil, fmt.Errorf("match %s: %w", result.Match, err)
			}
			claims[result.Proof] = proof.Claim.Matches
		}
		if err := a.count(ctx, result, claims[result.Proof]); err != nil {
			return nil, err
		}
	}
	if len(a.counted) != table.Counted {
		return nil, fmt.Errorf("%w: they are of %d matches, and %d are listed; try again if one has just come in", ErrAudit, table.Counted, len(a.counted))
	}
	for _, claim := range slices.Concat(slices.Collect(maps.Values(claims))...) {
		if counted, ok := a.counted[claim.Match]; !ok || !counted.SameWinner(claim.Summary) {
			a.Passengers = append(a.Passengers, claim.Match)
		}
	}
	return &a.Audit, a.compare()
}

type auditor struct {
	Audit
	api *Client
	id  string
	own aggregator.Verifier
	// counted has what the proof of each counted match says, whatever was ruled.
	counted aggregator.Results
	ladder  standings.Ladder
}

func (a *auditor) list(result Result) {
	if len(result.Disputes) > 0 {
		a.Disputed = append(a.Disputed, result.Match)
	}
	if result.Void {
		a.Void = append(a.Void, result.Match)
	} else if result.Suspended {
		a.Suspended = append(a.Suspended, result.Match)
	}
}

// count believes nothing of a result but which match it is, and what an admin ruled.
func (a *auditor) count(ctx context.Context, result Result, claims []aggregator.MatchClaim) error {
	proved, err := a.find(result.Match, claims)
	if err != nil {
		return err
	}
	if _, twice := a.counted[result.Match]; twice {
		return fmt.Errorf("%w: %s is listed twice", ErrAudit, result.Match)
	}
	if a.Competition.CheckEligible(a.own.Games, proved.Setup) != nil {
		a.Ineligible = append(a.Ineligible, result.Match)
	}
	result.Summary = proved.Summary
	if result.Ruling != nil {
		if err := a.checkRuling(ctx, result); err != nil {
			return err
		}
		a.Rulings[result.Match] = *result.Ruling
	}
	a.counted[result.Match] = proved.Summary
	a.Counted = append(a.Counted, result.Match)
	a.Winners[result.Match] = result.AsRuled().Winner
	a.ladder.Add(result.AsRuled())
	return nil
}

// find returns what a verified proof claims of one of the competition's matches.
func (a *auditor) find(match game.Digest, claims []aggregator.MatchClaim) (aggregator.MatchClaim, error) {
	c := a.Competition
	for _, claim := range claims {
		if claim.Match == match && claim.Context == c.Context && claim.Game == c.Game && len(claim.Players) == 2 {
			return claim, nil
		}
	}
	return aggregator.MatchClaim{}, fmt.Errorf("%w: the proof given for %s is not of that match in %s",
		ErrAudit, match, c.ID)
}

func (a *auditor) compare() error {
	proved := a.ladder.Rank(a.Competition.Names())
	if len(proved) != len(a.Standings) {
		return fmt.Errorf("%w: they have %d players, not %d", ErrAudit, len(a.Standings), len(proved))
	}
	given := map[action.PublicKey]standings.Rated{}
	for _, s := range a.Standings {
		given[s.Key] = s
	}
	for _, want := range proved {
		// Processors may round a rating differently.
		if got, ok := given[want.Key]; !ok || got.Record != want.Record || max(got.Rating-want.Rating, want.Rating-got.Rating) > 1 {
			return fmt.Errorf("%w: %s has %s, and the proofs give %s", ErrAudit, want.Key, describe(got.Record, got.Rating), describe(want.Record, want.Rating))
		}
	}
	return nil
}

func describe(r standings.Record, rating int) string {
	return fmt.Sprintf("%d wins, %d draws, %d losses and rating %d", r.Wins, r.Draws, r.Losses, rating)
}
