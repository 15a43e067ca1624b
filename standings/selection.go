package standings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// A Selection says which of some proved matches a table counts, and why it does not count the rest.
type Selection struct {
	// Counted are the matches to give to [Tally], each once.
	Counted []aggregator.Summary `json:"-"`
	// Events are those that the counted matches belong to, the largest first.
	Events []Event `json:"events"`
	// Disputed are the matches that have proofs of different results.
	Disputed []game.Digest   `json:"disputed"`
	Excluded []ExcludedMatch `json:"excluded"`
}

// An Event is some matches with one context and one referee.
type Event struct {
	Context string            `json:"context"`
	Referee *action.PublicKey `json:"referee"`
	Matches int               `json:"match_count"`
}

// An ExcludedMatch is one that is valid, and not eligible.
type ExcludedMatch struct {
	Match game.Digest `json:"match"`
	Exclusion
}

// Select counts each eligible match once, unless it is disputed. The endings are those of finished
// matches, and may hold a match several times.
func Select(endings []aggregator.Summary, eligibility Eligibility) Selection {
	var matches []aggregator.Summary
	seen := aggregator.Results{}
	isDisputed := map[game.Digest]bool{}
	for _, ending := range endings {
		isNew, dispute := seen.Add(ending)
		if isNew {
			matches = append(matches, ending)
		}
		if dispute != nil {
			isDisputed[ending.Match] = true
		}
	}

	var s Selection
	for _, match := range matches {
		exclusion := eligibility.Excludes(match)
		switch {
		case exclusion != nil:
			s.Excluded = append(s.Excluded, ExcludedMatch{Match: match.Match, Exclusion: *exclusion})
		case isDisputed[match.Match]:
			s.Disputed = append(s.Disputed, match.Match)
		default:
			s.Counted = append(s.Counted, match)
		}
	}
	s.Events = eventsOf(s.Counted)
	return s
}

// WithoutRepeats drops each summary that only repeats the result of its match, or gives way to a better ending of an
// unranked game. It keeps those of unfinished matches, and both sides of a dispute, so that whoever needs a result
// will find the dispute.
func WithoutRepeats(summaries []aggregator.Summary) []aggregator.Summary {
	results := aggregator.Results{}
	isRival := make([]bool, len(summaries))
	for i, summary := range summaries {
		if summary.Finished {
			_, dispute := results.Add(summary)
			isRival[i] = dispute != nil
		}
	}
	var kept []aggregator.Summary
	for i, summary := range summaries {
		result, isFirst := results[summary.Match]
		switch {
		case !summary.Finished || isRival[i]:
			kept = append(kept, summary)
		case isFirst:
			kept = append(kept, result)
			delete(results, summary.Match)
		}
	}
	return kept
}

// eventsOf returns the largest event first.
func eventsOf(matches []aggregator.Summary) []Event {
	byName := map[string]Event{}
	for _, match := range matches {
		event := Event{Context: match.Context, Referee: match.Referee}
		name := event.name()
		event.Matches = byName[name].Matches + 1
		byName[name] = event
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Event) int {
		return cmp.Or(cmp.Compare(b.Matches, a.Matches), cmp.Compare(a.name(), b.name()))
	})
}

// name differs for any two events.
func (e Event) name() string {
	if e.Referee == nil {
		return fmt.Sprintf("context %q and no referee", e.Context)
	}
	return fmt.Sprintf("context %q and referee %s", e.Context, e.Referee)
}

// String is as in: 3 matches with context "cup" and no referee.
func (e Event) String() string {
	return english.Plural(e.Matches, "match", "matches") + " with " + e.name()
}
