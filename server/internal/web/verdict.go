package web

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

// A Phrase is words with players' names among them. The names are apart, so that a page can
// stop their writing direction from affecting the other words.
type Phrase []Part

// A Part is a name, if it has one, and the words after it.
type Part struct {
	Name  *Name
	Words string
}

// Verdict says how a finished match ended.
func (n *Names) Verdict(match aggregator.Summary) Phrase {
	return n.ending(match.Players, match.Outcome)
}

// Ruled says which result a ruling gave.
func (n *Names) Ruled(result competition.Result) Phrase {
	return n.verdict(result.Players, result.AsRuled().Outcome, " by a ruling")
}

func (n *Names) ending(players []action.PublicKey, outcome game.Outcome) Phrase {
	isSolo := len(players) == 1
	var how string
	switch endedBy := *outcome.EndedBy; {
	case endedBy == game.ByResignation && isSolo:
		how = " and resigns"
	case endedBy == game.ByResignation:
		how = " by resignation"
	case endedBy == game.ByTimeout && isSolo:
		how = " and is timed out"
	case endedBy == game.ByTimeout:
		how = " by the referee’s timeout"
	}
	return n.verdict(players, outcome, how)
}

func (n *Names) verdict(players []action.PublicKey, outcome game.Outcome, how string) Phrase {
	switch {
	case outcome.Unranked:
		return Phrase{{Words: "Ended" + how}}
	case len(outcome.Scores) == 1:
		score := humanize.Comma(int64(outcome.Scores[0]))
		return Phrase{{Name: new(n.Name(players[0])), Words: " scores " + score + how}}
	case outcome.Winner != nil:
		return Phrase{{Name: new(n.Name(players[*outcome.Winner])), Words: " wins" + how}}
	case slices.ContainsFunc(outcome.Places, func(place int) bool { return place > 1 }):
		return Phrase{{Words: "First place is shared" + how}}
	}
	return Phrase{{Words: "Drawn" + how}}
}

// seatPattern is how a game names a player, since it knows no names.
var seatPattern = regexp.MustCompile(`\b[Ss]eat [0-7]\b`)

// named returns a game's words with each seat's player in place of its number.
func (n *Names) named(players []action.PublicKey, text string) Phrase {
	if text == "" {
		return nil
	}
	words := seatPattern.Split(text, -1)
	phrase := Phrase{{Words: words[0]}}
	for i, mention := range seatPattern.FindAllString(text, -1) {
		seat := int(mention[len(mention)-1] - '0')
		if seat < len(players) {
			phrase = append(phrase, Part{Name: new(n.Name(players[seat])), Words: words[i+1]})
		} else {
			phrase = append(phrase, Part{Words: mention + words[i+1]})
		}
	}
	return phrase
}

// A Placing is how one seat did in a match.
type Placing struct {
	Name        Name
	Seat, Place int
	// Score is nil in a result that an early release stored.
	Score *int
}

// Placings returns a match's seats, the best first. It returns none if the outcome has no places.
func (n *Names) Placings(match aggregator.Summary) []Placing {
	var placings []Placing
	for seat, place := range match.Places {
		placing := Placing{Name: n.Name(match.Players[seat]), Seat: seat, Place: place}
		if seat < len(match.Scores) {
			placing.Score = &match.Scores[seat]
		}
		placings = append(placings, placing)
	}
	slices.SortStableFunc(placings, func(a, b Placing) int { return cmp.Compare(a.Place, b.Place) })
	return placings
}
