package jobs

import (
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// The names of these tables, their keys and their rows are part of the store's format. An action
// and an agreement are stored as a match file has them, which is a fixed format too.
const (
	jobRows     storage.Table[jobRow]        = "job"         // by match
	actionRows  storage.Table[action.Signed] = "job-action"  // by match and nonce
	pendingRows storage.Table[game.Digest]   = "job-pending" // by match, while there is work to do
)

func actionPrefix(match game.Digest) string { return match.String() + "/" }

// nonceKey has leading zeros, so that actions sort in the order of play.
func nonceKey(nonce int) string { return fmt.Sprintf("%08d", nonce) }

func actionKey(match game.Digest, nonce int) string { return actionPrefix(match) + nonceKey(nonce) }

type jobRow struct {
	Job       progressRow    `json:"job"`
	Agreement game.Agreement `json:"agreement"`
	Proof     keys.Digest    `json:"proof,omitzero"`
}

// A progressRow repeats the fields of [httpapi.Job] on purpose, so that the API can change
// without a migration of the store. A test pins its bytes.
type progressRow struct {
	Match    game.Digest  `json:"match"`
	Game     string       `json:"game"`
	State    string       `json:"state"`
	Actions  int          `json:"actions"`
	Proved   int          `json:"proved"`
	Finished bool         `json:"finished"`
	Winner   *int         `json:"winner"`
	EndedBy  *game.Ending `json:"ended_by"`
	Scores   []int        `json:"scores,omitzero"`
	Places   []int        `json:"places,omitzero"`
	Unranked bool         `json:"unranked,omitzero"`
	Failure  string       `json:"failure,omitzero"`
}

func newJobRow(r *record) jobRow {
	progress := progressRow{
		Match:    r.Job.Match,
		Game:     r.Job.Game,
		State:    string(r.Job.State),
		Actions:  r.Job.Actions,
		Proved:   r.Job.Proved,
		Finished: r.Job.Finished,
		Winner:   r.Job.Winner,
		EndedBy:  r.Job.EndedBy,
		Scores:   r.Job.Scores,
		Places:   r.Job.Places,
		Unranked: r.Job.Unranked,
		Failure:  r.Job.Failure,
	}
	return jobRow{Job: progress, Agreement: r.Agreement, Proof: r.Proof}
}

func (r jobRow) record() *record {
	job := httpapi.Job{
		Match:   r.Job.Match,
		Game:    r.Job.Game,
		State:   httpapi.JobState(r.Job.State),
		Actions: r.Job.Actions,
		Proved:  r.Job.Proved,
		Outcome: game.Outcome{
			Finished: r.Job.Finished,
			Winner:   r.Job.Winner,
			EndedBy:  r.Job.EndedBy,
			Scores:   r.Job.Scores,
			Places:   r.Job.Places,
			Unranked: r.Job.Unranked,
		},
		Failure: r.Job.Failure,
	}
	return &record{Job: job, Agreement: r.Agreement, Proof: r.Proof}
}
