package client

import (
	"context"
	"fmt"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
)

// checkRuling takes a result whose summary has been proved.
func (a *auditor) checkRuling(ctx context.Context, result Result) error {
	switch winner := result.Ruling.Winner; {
	case winner != nil && (*winner < 0 || *winner >= len(result.Players)):
		return fmt.Errorf("%w: the ruling on %s is for a seat that it does not have", ErrAudit, result.Match)
	case result.Ruling.By == ByServer:
		return a.judgeAgain(ctx, result)
	case aggregator.SameSeat(winner, result.Winner):
		return nil
	}
	return a.requireRival(ctx, result)
}

// judgeAgain fails unless the match files come to the server's own ruling.
func (a *auditor) judgeAgain(ctx context.Context, result Result) error {
	var branches []competition.Branch
	for _, listed := range result.Files {
		file, err := a.api.MatchFile(ctx, a.id, result.Match, listed.History)
		if err != nil {
			return fmt.Errorf("match %s: %w", result.Match, err)
		}
		branch, err := competition.Replay(file, a.own.Games, a.own.Keys)
		if err != nil {
			return fmt.Errorf("%w: a file of %s does not replay: %s", ErrAudit, result.Match, err.Error())
		}
		if branch.Last.Match() != result.Match {
			return fmt.Errorf("%w: a file given for %s is of another match", ErrAudit, result.Match)
		}
		branches = append(branches, branch)
	}
	finding := competition.Judge(branches)
	if finding == nil || !aggregator.SameSeat(finding.Winner, result.Ruling.Winner) {
		return fmt.Errorf("%w: the server's ruling on %s does not follow from its files", ErrAudit, result.Match)
	}
	return nil
}

// requireRival fails unless the match has a second proved ending. Without one, an
// admin has no dispute to rule on.
func (a *auditor) requireRival(ctx context.Context, result Result) error {
	if len(result.Disputes) > 0 {
		proof, err := a.api.DisputeProof(ctx, a.id, result.Match, 1)
		if err == nil {
			err = a.own.Verify(proof)
		}
		if err != nil {
			return fmt.Errorf("match %s: %w", result.Match, err)
		}
		rival, err := a.find(result.Match, proof.Claim.Matches)
		if err != nil || !rival.SameWinner(result.Summary) {
			return err
		}
	}
	return fmt.Errorf("%w: the ruling on %s overturns its only proved ending", ErrAudit, result.Match)
}
