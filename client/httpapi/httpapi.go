// Package httpapi defines what a turnfold server and its clients exchange, beyond the types of package
// competition: the bodies of answers, and refusals.
//
// To call a server, use package client. To tell one refusal from another, use [AsError] or [HasCode], and look
// its code up in [Codes].
package httpapi

import (
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

// MaxPage is the most rows that a server gives in one answer.
const MaxPage = 1000

// A CompetitionList is all of a server's competitions, without their rosters.
type CompetitionList struct {
	Competitions []competition.Competition `json:"competitions"`
}

// A ResultPage is some of a competition's results, newest first.
type ResultPage struct {
	Matches []competition.Result `json:"matches"`
	// Next is the "after" that gives the following page, if there is one.
	Next string `json:"next,omitzero"`
}

// A Receipt answers an upload.
type Receipt struct {
	// Counted is how many matches the upload added to the standings.
	Counted int       `json:"counted"`
	Matches []Verdict `json:"matches"`
}

// Refused returns how many matches of the upload do not count.
func (r Receipt) Refused() int {
	refused := 0
	for _, verdict := range r.Matches {
		if verdict.Error != nil {
			refused++
		}
	}
	return refused
}

// A Verdict is what became of one match of an upload.
type Verdict struct {
	Match game.Digest `json:"match"`
	// Status is what a proof of this match alone would get: 201 if it is counted,
	// 200 if it already was, and otherwise that of Error.
	Status int    `json:"status"`
	Error  *Error `json:"error,omitzero"`
	// Scores and Places are by seat, and are those that the proof shows.
	Scores []int `json:"scores,omitzero"`
	Places []int `json:"places,omitzero"`
}

// NewVerdict returns the verdict on a proved match. The refusal is nil if it counts.
func NewVerdict(match aggregator.Summary, status int, refusal *Error) Verdict {
	return Verdict{Match: match.Match, Status: status, Error: refusal, Scores: match.Scores, Places: match.Places}
}

// A JobState is how far the proof of a match has come.
type JobState string

const (
	// Waiting means that every action so far is proved, and the match is not finished.
	Waiting JobState = "waiting"
	// Proving means that some actions are being proved, or are queued for that.
	Proving JobState = "proving"
	// Folding means that the finished match is being folded, or is queued for that.
	Folding JobState = "folding"
	// Done means that the proof can be downloaded.
	Done JobState = "done"
	// Failed lasts until the match is posted again, or the server restarts.
	Failed JobState = "failed"
)

// A Job is a match that a server is proving.
type Job struct {
	Match game.Digest `json:"match"`
	Game  string      `json:"game"`
	State JobState    `json:"state"`
	// Actions is how many the server has, of which the first Proved have proofs.
	Actions int `json:"actions"`
	Proved  int `json:"proved"`
	game.Outcome
	// Failure says why the job failed.
	Failure string `json:"failure,omitzero"`
}
