package competition

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

// An Audit is a competition whose table follows from its proofs. It cannot show
// that the server left nothing out: each player must look for their own matches.
type Audit struct {
	Competition Competition       `json:"competition"`
	Standings   []standings.Rated `json:"standings"`
	// Counted are the matches in the table, and Void those that an admin took out.
	Counted []game.Digest `json:"counted"`
	Void    []game.Digest `json:"void"`
	// Disputed are the matches that have proofs of different results, and Suspended
	// those of them that are out of the table until a ruling.
	Disputed  []game.Digest `json:"disputed"`
	Suspended []game.Digest `json:"suspended"`
	// Rulings are those on counted matches. The server's own follow from the match
	// files, and an admin's rest on the admin's word.
	Rulings map[game.Digest]Ruling `json:"rulings"`
	// Winners has the winning seat of each counted match, or nil if it has none.
	Winners map[game.Digest]*int `json:"winners"`
	// Scores has those of each solo match, and Places those of each match with three or more seats.
	Scores map[game.Digest][]int `json:"scores,omitzero"`
	Places map[game.Digest][]int `json:"places,omitzero"`
	// OverLimit are the players who have more counted matches than the present terms allow attempts.
	OverLimit []action.PublicKey `json:"over_limit,omitzero"`
	// Ineligible are counted matches that the present terms would refuse. That is
	// innocent if the terms have changed since.
	Ineligible []game.Digest `json:"ineligible"`
	// Merged are the counted matches whose proofs also rest on the keys of the lift and the join.
	Merged []game.Digest `json:"merged,omitzero"`
	// Passengers are matches that share a tournament proof with one that counts,
	// and do not count themselves, or not with that result.
	Passengers []game.Digest `json:"passengers"`
	// Season is there if the server has a season proof, and the audit looked at it.
	Season *SeasonAudit `json:"season,omitzero"`
}

func newAudit(c Competition, table Standings) *Audit {
	return &Audit{
		Competition: c,
		Standings:   table.Standings,
		Rulings:     map[game.Digest]Ruling{},
		Winners:     map[game.Digest]*int{},
	}
}

// noteStatus lists a result if it is disputed, void or suspended.
func (a *Audit) noteStatus(result Result) {
	if len(result.Disputes) > 0 {
		a.Disputed = append(a.Disputed, result.Match)
	}
	if result.Void {
		a.Void = append(a.Void, result.Match)
	} else if result.Suspended {
		a.Suspended = append(a.Suspended, result.Match)
	}
}

// noteCounted lists a match that is in the table, with the result that counts.
func (a *Audit) noteCounted(match aggregator.Summary) {
	ranking := aggregator.RankingOf(match.Outcome)
	a.Counted = append(a.Counted, match.Match)
	a.Winners[match.Match] = ranking.Winner
	a.Scores = withEntry(a.Scores, match.Match, ranking.Scores)
	a.Places = withEntry(a.Places, match.Match, ranking.Places)
}

// withEntry leaves a map nil until there is something to put in it.
func withEntry(byMatch map[game.Digest][]int, match game.Digest, bySeat []int) map[game.Digest][]int {
	if bySeat == nil {
		return byMatch
	}
	if byMatch == nil {
		byMatch = map[game.Digest][]int{}
	}
	byMatch[match] = bySeat
	return byMatch
}

// Ruled returns the counted matches that have a ruling.
func (a *Audit) Ruled() []game.Digest {
	var ruled []game.Digest
	for _, match := range a.Counted {
		if _, isRuled := a.Rulings[match]; isRuled {
			ruled = append(ruled, match)
		}
	}
	return ruled
}

// Unsettled returns the matches that count although they are disputed and have no ruling.
func (a *Audit) Unsettled() []game.Digest {
	var unsettled []game.Digest
	for _, match := range a.Disputed {
		_, isCounted := a.Winners[match]
		_, isRuled := a.Rulings[match]
		if isCounted && !isRuled {
			unsettled = append(unsettled, match)
		}
	}
	return unsettled
}

// CountedFile returns the file that says which results count, for those who have only the proofs.
func (a *Audit) CountedFile() standings.CountedFile {
	return standings.CountedFile{
		Winners: a.Winners,
		Scores:  a.Scores,
		Places:  a.Places,
		Moved:   a.Competition.Successors(),
		Ruled:   a.Ruled(),
	}
}
