package competition

import (
	"errors"
	"slices"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// maxFilesPerWinner is counted by winner, so that no side can use up another's room
// with endings of its own.
const maxFilesPerWinner = 4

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

// AddProof takes another verified proof of the match, and keeps it as a dispute if its winner is new. It reports
// whether it did. A proof does not show who signed what, so by itself it never suspends a result.
func (r *Result) AddProof(claim aggregator.MatchClaim, evidence Evidence) bool {
	if r.isProved(claim.Winner) {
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

// isProved reports whether the result has a proof of an ending with this winner.
func (r Result) isProved(winner *int) bool {
	return aggregator.SameSeat(r.Winner, winner) || r.disputeWonBy(winner) >= 0
}

// disputeWonBy returns an index of Disputes, or -1.
func (r Result) disputeWonBy(winner *int) int {
	return slices.IndexFunc(r.Disputes, func(d Dispute) bool { return aggregator.SameSeat(d.Winner, winner) })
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

// CheckFile returns a [*Refusal] unless the result can take a new file with this winner.
func (r Result) CheckFile(winner *int) error {
	if !r.isProved(winner) {
		return refuse(CodeUnproved, "there is no proof with this file's winner; upload that first")
	}
	if r.filesWonBy(winner) == maxFilesPerWinner {
		const message = "the match has its limit of %d files with this winner; ask an admin to rule"
		return refuse(CodeTooManyFiles, message, maxFilesPerWinner)
	}
	return nil
}

func (r Result) filesWonBy(winner *int) int {
	count := 0
	for _, file := range r.Files {
		if aggregator.SameSeat(file.Winner, winner) {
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
	agreeing := r.filesWonBy(r.Winner)
	if agreeing == len(r.Files) {
		return
	}
	// Nobody loses by being absent, so a ruling waits for a file on the result's side.
	if agreeing == 0 || finding == nil {
		r.Suspended = true
		r.Ruling = nil
		return
	}
	r.rule(Ruling{Winner: finding.Winner, By: ByServer, Reason: finding.Reason, Made: now})
}
