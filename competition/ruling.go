package competition

import (
	"slices"
	"time"

	"github.com/turnfold/turnfold/action"
)

const maxReasonRunes = 1000

// A Ruling says which result a match has.
type Ruling struct {
	// Winner is a seat, or nil for a draw.
	Winner *int      `json:"winner"`
	By     Authority `json:"by"`
	Reason string    `json:"reason"`
	Made   time.Time `json:"made"`
}

// An Authority is who made a ruling.
type Authority string

const (
	// ByServer marks a ruling that follows from the signatures in the match files.
	ByServer Authority = "server"
	// ByAdmin marks an admin's ruling, which no later file changes.
	ByAdmin Authority = "admin"
)

// A Decision is an admin's ruling, as it is sent. It has either a Winner or a Draw.
type Decision struct {
	Winner *action.PublicKey `json:"winner,omitzero"`
	Draw   bool              `json:"draw,omitzero"`
	Reason string            `json:"reason"`
}

// Validate returns a [*Refusal] unless the decision has one outcome and a reason.
func (d Decision) Validate() error {
	hasWinner := d.Winner != nil
	if hasWinner == d.Draw {
		return refuse(CodeBadRuling, `a ruling needs either a "winner" or "draw"`)
	}
	if !isShortText(d.Reason, maxReasonRunes) {
		return refuse(CodeBadRuling, "a ruling needs a reason of 1 to %d characters", maxReasonRunes)
	}
	return nil
}

// Uphold gives the result an admin's valid decision. Only a disputed match can get
// another winner than its proof's.
func (r *Result) Uphold(decision Decision, now time.Time) error {
	var winner *int
	if decision.Winner != nil {
		seat := slices.Index(r.Players, *decision.Winner)
		if seat < 0 {
			return refuse(CodeBadRuling, "%s did not play in match %s", decision.Winner, r.Match)
		}
		winner = &seat
	}
	if len(r.Disputes) == 0 && !r.isProved(winner) {
		return refuse(CodeNotDisputed, "match %s has only one proved ending, and that is not it", r.Match)
	}
	r.rule(Ruling{Winner: winner, By: ByAdmin, Reason: decision.Reason, Made: now})
	return nil
}

// rule ends a suspension. A proved ending with the ruling's winner becomes the result's
// own, so that its proof is the one that readers and audits download.
func (r *Result) rule(ruling Ruling) {
	r.Suspended = false
	r.Ruling = &ruling
	i := r.disputeWonBy(ruling.Winner)
	if i < 0 {
		return
	}
	upheld := r.Disputes[i]
	r.Disputes = slices.Clone(r.Disputes) // Copies of the result share the slice.
	r.Disputes[i] = r.asDispute()
	r.Summary = upheld.Summary
	r.Evidence = upheld.Evidence
	r.History = upheld.History
}
