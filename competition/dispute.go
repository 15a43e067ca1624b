package competition

import (
	"errors"
	"slices"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

const (
	// maxFilesPerResult is counted by result, so that no side can use up another's room
	// with endings of its own.
	maxFilesPerResult = 4
	// A match for two has only three results, and so never reaches these limits. One with scores or many seats can
	// have any number, and once it has reached them it is for an admin to rule.
	maxDisputes = 15
	maxFiles    = 16
)

// A Dispute is another valid ending of a match.
type Dispute struct {
	aggregator.Summary
	Evidence
	// History is the hash of the actions that were proved, if the server recorded it.
	History game.Digest `json:"history,omitzero"`
}

// A MatchFile is one history of a disputed match, which the server has replayed.
type MatchFile struct {
	// History is the hash of its actions, which names the file.
	History game.Digest `json:"history"`
	game.Outcome
	Received time.Time `json:"received"`
}

// AddProof takes another verified proof of the match, and keeps it as a dispute if its result is new. It reports
// whether it did. A proof does not show who signed what, so by itself it never suspends a result.
func (r *Result) AddProof(claim aggregator.MatchClaim, evidence Evidence) bool {
	if r.isProved(aggregator.RankingOf(claim.Outcome)) || len(r.Disputes) == maxDisputes {
		return false
	}
	if len(r.Disputes) == 0 {
		r.Ruling = nil // It was made before there was another side to hear.
	}
	r.Disputes = append(r.Disputes, NewResult(claim, evidence).asDispute())
	return true
}

// asDispute returns the result's own ending in the form of a rival one.
func (r Result) asDispute() Dispute {
	return Dispute{Summary: r.Summary, Evidence: r.Evidence, History: r.History}
}

// isProved reports whether the result has a proof of an ending with this ranking.
func (r Result) isProved(ranking aggregator.Ranking) bool {
	return ranking.Equal(aggregator.RankingOf(r.Outcome)) || r.disputeWith(ranking) >= 0
}

// disputeWith returns an index of Disputes, or -1.
func (r Result) disputeWith(ranking aggregator.Ranking) int {
	return slices.IndexFunc(r.Disputes, func(d Dispute) bool { return ranking.Equal(aggregator.RankingOf(d.Outcome)) })
}

// ReplayFile checks a match file that is offered in the result's dispute. Anyone may
// offer one, so the quick checks come before the replay.
func (r Result) ReplayFile(m *game.Match, games game.Games, own *keys.Verifier) (Branch, error) {
	if len(r.Disputes) == 0 {
		return Branch{}, refuse(CodeNotDisputed, "match %s has only one proved ending", r.Match)
	}
	start, err := m.Setup.Begin(games)
	if err != nil {
		return Branch{}, err
	}
	if start.Match() != r.Match {
		return Branch{}, refuse(CodeWrongMatch, "the file is of match %s, not %s", start.Match(), r.Match)
	}
	branch, err := Replay(m, games, own)
	if errors.Is(err, ErrUnfinished) {
		return Branch{}, refuse(CodeUnfinished, "%v", err)
	}
	return branch, err
}

// HasFile reports whether the file with this hash of its actions has been handed in.
func (r Result) HasFile(history game.Digest) bool {
	return slices.ContainsFunc(r.Files, func(f MatchFile) bool { return f.History == history })
}

// CheckFile returns a [*Refusal] unless the result can take a new file with this ending.
func (r Result) CheckFile(ending game.Outcome) error {
	ranking := aggregator.RankingOf(ending)
	switch {
	case len(r.Files) == maxFiles:
		return refuse(CodeTooManyFiles, "the match has its limit of %d files; ask an admin to rule", maxFiles)
	case !r.isProved(ranking) && len(r.Disputes) == maxDisputes:
		const message = "the match has its limit of %d rival results; ask an admin to rule"
		return refuse(CodeTooManyFiles, message, maxDisputes)
	case !r.isProved(ranking):
		return refuse(CodeUnproved, "there is no proof with this file's result; upload that first")
	case r.filesWith(ranking) == maxFilesPerResult:
		const message = "the match has its limit of %d files with this result; ask an admin to rule"
		return refuse(CodeTooManyFiles, message, maxFilesPerResult)
	}
	return nil
}

func (r Result) filesWith(ranking aggregator.Ranking) int {
	count := 0
	for _, file := range r.Files {
		if ranking.Equal(aggregator.RankingOf(file.Outcome)) {
			count++
		}
	}
	return count
}

// AddFile lists a file that has passed [Result.CheckFile], and then suspends the result or rules on it.
// The finding is what [Judge] makes of all of the files, including this one.
func (r *Result) AddFile(file MatchFile, finding *Finding, now time.Time) {
	r.Files = append(r.Files, file)
	if r.Ruling != nil && r.Ruling.By == ByAdmin {
		return // An admin's ruling is final.
	}
	agreeing := r.filesWith(aggregator.RankingOf(r.Outcome))
	if agreeing == len(r.Files) {
		return
	}
	// Nobody loses by being absent, so a ruling waits for a file on the result's side.
	if agreeing == 0 || finding == nil {
		r.Suspended = true
		r.Ruling = nil
		return
	}
	r.rule(Ruling{Ranking: finding.Ranking, By: ByServer, Reason: finding.Reason, Made: now})
}
