package competition

import (
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

// A Result is a match as a competition holds it. Its summary is of the ending that was
// upheld, or else of the first to arrive.
type Result struct {
	aggregator.Summary
	Evidence
	// History is the hash of the actions that were proved.
	History game.Digest `json:"history"`
	// Voided is when an admin took the result out of the standings, if one did.
	Voided time.Time `json:"voided,omitzero"`
	Void   bool      `json:"void"`
	// Disputes are proofs of other results, one for each.
	Disputes []Dispute `json:"disputes"`
	// Files are the match files that were handed in to settle them.
	Files []MatchFile `json:"files,omitzero"`
	// Suspended holds while a match file has another result, and there is no ruling.
	Suspended bool    `json:"suspended"`
	Ruling    *Ruling `json:"ruling,omitzero"`
}

// Evidence names a proof file that a server keeps.
type Evidence struct {
	// Proof is the file's SHA-256. The matches of a tournament proof share one.
	Proof    keys.Digest `json:"proof"`
	Received time.Time   `json:"received"`
}

// NewResult returns the result of a match, given what a verified proof claims of it.
func NewResult(claim aggregator.MatchClaim, evidence Evidence) Result {
	return Result{Summary: claim.Summary, Evidence: evidence, History: claim.To.History.Element()}
}

// Counts reports whether the result is in the standings.
func (r Result) Counts() bool { return !r.Void && !r.Suspended }

// AsRuled returns the summary with the result that counts, which a ruling may have
// given to a side that has no proof of it.
func (r Result) AsRuled() aggregator.Summary {
	summary := r.Summary
	if r.Ruling != nil {
		summary.Outcome = r.Ruling.Apply(summary.Outcome)
	}
	return summary
}

// CheckCounts returns a [*Refusal] unless the match counts with the result of this ending.
func (r Result) CheckCounts(ending game.Outcome) error {
	agrees := aggregator.RankingOf(r.AsRuled().Outcome).Equal(aggregator.RankingOf(ending))
	var why string
	switch {
	case r.Void && agrees:
		return refuse(CodeVoid, "match %s has been voided", r.Match)
	case r.Void:
		why = "has another ending, and has been voided; an admin can uphold either"
	case r.Suspended:
		why = "has two endings, and neither counts until a ruling"
	case agrees:
		return nil
	case r.Ruling != nil:
		why = "has another result, by the " + string(r.Ruling.By) + "'s ruling: " + r.Ruling.Reason
	default:
		why = "has another result; this proof is kept, and to contest that result, submit the match file"
	}
	return refuse(CodeDispute, "match %s %s", r.Match, why)
}

// MakeVoid takes the result out of the standings. To repeat it keeps the first time.
func (r *Result) MakeVoid(now time.Time) {
	if r.Void {
		return
	}
	r.Void = true
	r.Voided = now
}

// Unvoid undoes [Result.MakeVoid], unless that would take a pair past the terms' limit.
// Without this match, the two of its players who have met most have met so many times.
func (r *Result) Unvoid(terms Terms, met int) error {
	if !r.Void {
		return nil
	}
	if err := terms.CheckPair(met); err != nil {
		return err
	}
	r.Void = false
	r.Voided = time.Time{}
	return nil
}

// Standings are a competition's table, or a page of it.
type Standings struct {
	// Rank is what the table goes by.
	Rank      standings.Method  `json:"rank"`
	Standings []standings.Rated `json:"standings"`
	// Players is the length of the whole table, and Counted the number of its results.
	Players int `json:"players"`
	Counted int `json:"counted"`
	// Suspended are the disputed matches that are out of the table until a ruling.
	Suspended []game.Digest `json:"suspended"`
}

// A Player is a row of the table, with the player's record against each opponent.
type Player struct {
	standings.Rated
	Opponents []standings.Opponent `json:"opponents"`
	// Attempts is how many the server has issued to the player of a solo game, whether or not they were finished.
	Attempts int `json:"attempts,omitzero"`
}
