package competition

import (
	"slices"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

const maxReasonRunes = 1000

// A Ruling says which result a match has.
type Ruling struct {
	aggregator.Ranking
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

// A Decision is an admin's ruling, as it is sent. It has one of a Winner, a Draw, Places and a Score.
type Decision struct {
	// With three or more seats, a Winner chooses the one proved ending that they won.
	Winner *action.PublicKey `json:"winner,omitzero"`
	// Draw puts every seat level.
	Draw bool `json:"draw,omitzero"`
	// Places are by seat, from 1.
	Places []int `json:"places,omitzero"`
	// Score chooses among the proved endings of a solo match.
	Score  *int   `json:"score,omitzero"`
	Reason string `json:"reason"`
}

// Validate returns a [*Refusal] unless the decision has one outcome and a reason.
func (d Decision) Validate() error {
	outcomes := 0
	for _, isGiven := range []bool{d.Winner != nil, d.Draw, d.Places != nil, d.Score != nil} {
		if isGiven {
			outcomes++
		}
	}
	if outcomes != 1 {
		return refuse(CodeBadRuling, `a ruling needs one of "winner", "draw", "places" and "score"`)
	}
	if !isShortText(d.Reason, maxReasonRunes) {
		return refuse(CodeBadRuling, "a ruling needs a reason of 1 to %d characters", maxReasonRunes)
	}
	return nil
}

// Uphold gives the result an admin's valid decision. Only a disputed match can get
// another result than its proof's.
func (r *Result) Uphold(decision Decision, now time.Time) error {
	ranking, err := r.rankingOf(decision)
	if err != nil {
		return err
	}
	if len(r.Disputes) == 0 && !r.isProved(ranking) {
		return refuse(CodeNotDisputed, "match %s has only one proved ending, and that is not it", r.Match)
	}
	if ranking.Scores != nil && !r.isProved(ranking) {
		return refuse(CodeUnproved, "no proof of match %s has the score %d", r.Match, ranking.Scores[0])
	}
	r.rule(Ruling{Ranking: ranking, By: ByAdmin, Reason: decision.Reason, Made: now})
	return nil
}

// rankingOf returns the result that a valid decision gives to this match.
func (r Result) rankingOf(d Decision) (aggregator.Ranking, error) {
	seats := len(r.Players)
	isOutOfRange := func(place int) bool { return place < 1 || place > seats }
	switch {
	case seats == 1 && d.Score != nil:
		return aggregator.Ranking{Scores: []int{*d.Score}}, nil
	case seats == 1:
		return aggregator.Ranking{}, refuse(CodeBadRuling, "a solo match is neither won nor drawn, so give its score")
	case d.Score != nil:
		return aggregator.Ranking{}, refuse(CodeBadRuling, "only a solo match is ranked by its score")
	case d.Draw:
		return aggregator.RankingBy(make([]int, seats)), nil
	case d.Winner != nil:
		return r.rankingWonBy(*d.Winner)
	case len(d.Places) != seats || slices.ContainsFunc(d.Places, isOutOfRange):
		const message = "give each of the %d seats a place from 1 to %[1]d"
		return aggregator.Ranking{}, refuse(CodeBadRuling, message, seats)
	}
	return aggregator.RankingBy(d.Places), nil
}

func (r Result) rankingWonBy(winner action.PublicKey) (aggregator.Ranking, error) {
	seat := slices.Index(r.Players, winner)
	if seat < 0 {
		return aggregator.Ranking{}, refuse(CodeBadRuling, "%s did not play in match %s", winner, r.Match)
	}
	if len(r.Players) == 2 {
		return aggregator.Ranking{Winner: &seat}, nil
	}
	var won []aggregator.Ranking
	for _, ending := range append([]Dispute{r.asDispute()}, r.Disputes...) {
		if aggregator.SameSeat(ending.Winner, &seat) {
			won = append(won, aggregator.RankingOf(ending.Outcome))
		}
	}
	if len(won) != 1 {
		const message = "seat %d wins %d of the proved endings, so give every seat's place"
		return aggregator.Ranking{}, refuse(CodeBadRuling, message, seat, len(won))
	}
	return won[0], nil
}

// rule ends a suspension. A proved ending with the ruling's result becomes the result's
// own, so that its proof is the one that readers and audits download.
func (r *Result) rule(ruling Ruling) {
	r.Suspended = false
	r.Ruling = &ruling
	i := r.disputeWith(ruling.Ranking)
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
