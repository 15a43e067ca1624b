package standings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// A Requirement is what some verified proofs must show of their players. The zero value asks nothing.
//
// It takes any valid match at its word, and anyone can win a match against a key of their own. To ask
// only about one context, referee or roster, give it the matches that [Select] counts.
type Requirement struct {
	// Winner, if not nil, must have won a match. If Against is not nil, it must have been against them.
	Winner, Against *action.PublicKey
	// Player, if not nil, must have finished AtLeast different matches.
	Player  *action.PublicKey
	AtLeast int
	// Score, if not nil, is the least that a seat must have scored in some match. That seat must be Winner's, in a
	// required win, or else Player's, if either is set.
	Score *int
}

// Check returns what the matches show, as a phrase for each thing that was asked, such as "2 wins for
// 3fa9…". It fails with [ErrNotShown] if that is too little, and with [aggregator.ErrDispute] if something
// was asked and any match has two results. A match counts once, and only if it is finished.
func (r Requirement) Check(matches []aggregator.Summary) (shown []string, err error) {
	if r.Winner == nil && r.Player == nil && r.Score == nil {
		return nil, nil
	}
	results, err := resultsOf(matches)
	if err != nil {
		return nil, err
	}
	var tooFew []string
	for _, found := range r.findings(results) {
		shown = append(shown, found.phrase)
		if !found.isEnough {
			tooFew = append(tooFew, found.phrase)
		}
	}
	if len(tooFew) > 0 {
		return nil, notShown("the proofs hold, but show %s", strings.Join(tooFew, ", and "))
	}
	return shown, nil
}

// resultsOf returns the finished matches, unless one has two results.
func resultsOf(matches []aggregator.Summary) (aggregator.Results, error) {
	results := aggregator.Results{}
	for _, match := range matches {
		if !match.Finished {
			continue
		}
		if _, err := results.Add(match); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// A finding is the answer to one part of a requirement.
type finding struct {
	phrase   string
	isEnough bool
}

func (r Requirement) findings(results aggregator.Results) []finding {
	var findings []finding
	if r.Winner != nil {
		findings = append(findings, r.findWins(results))
	}
	if r.Player != nil {
		findings = append(findings, r.findPlayed(results))
	}
	if r.Score != nil {
		findings = append(findings, r.findScore(results))
	}
	return findings
}

func (r Requirement) findWins(results aggregator.Results) finding {
	wins := 0
	for _, match := range results {
		if r.isRequiredWin(match) {
			wins++
		}
	}
	phrase := fmt.Sprintf("%s for %.16s", english.Plural(wins, "win", ""), r.Winner)
	if r.Against != nil {
		phrase += fmt.Sprintf(" against %.16s", r.Against)
	}
	return finding{phrase: phrase, isEnough: wins > 0}
}

func (r Requirement) isRequiredWin(match aggregator.Summary) bool {
	if match.Winner == nil || match.Players[*match.Winner] != *r.Winner {
		return false
	}
	if r.Against == nil {
		return true
	}
	return *r.Against != *r.Winner && slices.Contains(match.Players, *r.Against)
}

func (r Requirement) findPlayed(results aggregator.Results) finding {
	played := 0
	for _, match := range results {
		if slices.Contains(match.Players, *r.Player) {
			played++
		}
	}
	games := english.Plural(played, "finished game", "")
	phrase := fmt.Sprintf("%s of %.16s, of %d asked for", games, r.Player, r.AtLeast)
	return finding{phrase: phrase, isEnough: played >= r.AtLeast}
}

func (r Requirement) findScore(results aggregator.Results) finding {
	var scores []int
	scorer := cmp.Or(r.Winner, r.Player)
	for _, match := range results {
		if r.Winner != nil && !r.isRequiredWin(match) {
			continue
		}
		for seat, score := range match.Scores {
			if scorer == nil || match.Players[seat] == *scorer {
				scores = append(scores, score)
			}
		}
	}
	whose := ""
	if scorer != nil {
		whose = fmt.Sprintf(" for %.16s", scorer)
	}
	if len(scores) == 0 {
		return finding{phrase: "no final score" + whose}
	}
	best := slices.Max(scores)
	phrase := fmt.Sprintf("a best score of %d%s, of %d asked for", best, whose, *r.Score)
	return finding{phrase: phrase, isEnough: best >= *r.Score}
}
