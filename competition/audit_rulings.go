package competition

import (
	"context"
	"fmt"

	"github.com/turnfold/turnfold/aggregator"
)

// checkRuling takes a result that has a ruling, and whose summary has been proved.
func (a *auditRun) checkRuling(ctx context.Context, result Result) error {
	switch {
	case !result.Ruling.Fits(result.Outcome):
		return auditFailure("the ruling on %s is for a seat, places or a score that it cannot have", result.Match)
	case result.Ruling.By == ByServer:
		return a.judgeAgain(ctx, result)
	case result.Ruling.Equal(aggregator.RankingOf(result.Outcome)):
		return nil
	}
	// An admin may overturn a proof only in a dispute.
	isDisputed, err := a.hasProvedRival(ctx, result)
	if err != nil {
		return err
	}
	if !isDisputed {
		return auditFailure("the ruling on %s overturns its only proved ending", result.Match)
	}
	return nil
}

// judgeAgain fails unless the match files come to the server's own ruling.
func (a *auditRun) judgeAgain(ctx context.Context, result Result) error {
	var branches []Branch
	for _, listed := range result.Files {
		file, err := a.Source.MatchFile(ctx, a.id, result.Match, listed.History)
		if err != nil {
			return fmt.Errorf("match %s: %w", result.Match, err)
		}
		branch, err := Replay(file, a.Verifier.Games, a.Verifier.Keys)
		if err != nil {
			return auditFailure("a file of %s does not replay: %v", result.Match, err)
		}
		if branch.Last.Match() != result.Match {
			return auditFailure("a file given for %s is of another match", result.Match)
		}
		branches = append(branches, branch)
	}
	finding := Judge(branches)
	if finding == nil || !finding.Equal(result.Ruling.Ranking) {
		return auditFailure("the server's ruling on %s does not follow from its files", result.Match)
	}
	return nil
}

// hasProvedRival reports whether the result's first dispute has a valid proof of another result.
func (a *auditRun) hasProvedRival(ctx context.Context, result Result) (bool, error) {
	if len(result.Disputes) == 0 {
		return false, nil
	}
	proof, err := a.Source.DisputeProof(ctx, a.id, result.Match, 1)
	if err != nil {
		return false, fmt.Errorf("match %s: %w", result.Match, err)
	}
	if err := a.verify(proof); err != nil {
		return false, fmt.Errorf("match %s: %w", result.Match, err)
	}
	rival, err := a.claimOf(result.Match, proof.Claim.Matches)
	if err != nil {
		return false, err
	}
	return !rival.SameResult(result.Summary), nil
}
