package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

// A matchSelection is which of some proved matches a table counts, and why not the rest.
type matchSelection struct {
	counted []aggregator.Summary
	// Events are the contexts and referees of the counted matches.
	Events []matchGroup `json:"events"`
	// Disputed are matches that have proofs of different winners.
	Disputed []game.Digest   `json:"disputed"`
	Excluded []excludedMatch `json:"excluded"`
}

// A matchGroup is some matches with one context and one referee.
type matchGroup struct {
	Context string            `json:"context"`
	Referee *action.PublicKey `json:"referee"`
	Matches int               `json:"match_count"`
}

type excludedMatch struct {
	Match game.Digest `json:"match"`
	standings.Exclusion
}

// chooseMatches takes the endings of finished matches, each once.
func (c call) chooseMatches(endings []aggregator.Summary, roster standings.Roster) (s matchSelection, err error) {
	if c.IsSet("counted") {
		s.counted, err = c.countedMatches(endings)
		s.Events = groupMatches(s.counted)
		return s, err
	}
	eligibility, err := c.eligibility(roster)
	if err != nil {
		return s, err
	}
	s = selectMatches(endings, eligibility)
	if len(s.Events) > 1 && !c.Bool("mixed") {
		return s, mixedMatches(s.Events)
	}
	return s, nil
}

func (c call) eligibility(roster standings.Roster) (e standings.Eligibility, err error) {
	if c.IsSet("referee") && c.Bool("no-referee") {
		return e, usage("--referee and --no-referee do not go together")
	}
	e.Context = c.String("context")
	e.AnyContext = !c.IsSet("context")
	e.AnyReferee = !c.IsSet("referee") && !c.Bool("no-referee")
	e.Referee, err = c.playerKey("referee")
	if c.IsSet("roster") {
		e.OnRoster = func(key action.PublicKey) bool {
			_, ok := roster[key]
			return ok
		}
	}
	return e, err
}

func selectMatches(endings []aggregator.Summary, eligibility standings.Eligibility) (s matchSelection) {
	first := aggregator.Results{}
	isDisputed := map[game.Digest]bool{}
	var matches []aggregator.Summary
	for _, ending := range endings {
		isNew, dispute := first.Add(ending)
		if isNew {
			matches = append(matches, ending)
		} else if dispute != nil {
			isDisputed[ending.Match] = true
		}
	}
	for _, match := range matches {
		switch exclusion := eligibility.Excludes(match); {
		case exclusion != nil:
			s.Excluded = append(s.Excluded, excludedMatch{match.Match, *exclusion})
		case isDisputed[match.Match]:
			s.Disputed = append(s.Disputed, match.Match)
		default:
			s.counted = append(s.counted, match)
		}
	}
	s.Events = groupMatches(s.counted)
	return s
}

// groupMatches returns the largest group first.
func groupMatches(matches []aggregator.Summary) (groups []matchGroup) {
	byName := map[string]matchGroup{}
	for _, match := range matches {
		group := matchGroup{Context: match.Context, Referee: match.Referee}
		name := group.terms()
		group.Matches = byName[name].Matches + 1
		byName[name] = group
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		groups = append(groups, byName[name])
	}
	slices.SortStableFunc(groups, func(a, b matchGroup) int { return b.Matches - a.Matches })
	return groups
}

func (g matchGroup) terms() string {
	if g.Referee == nil {
		return fmt.Sprintf("context %q and no referee", g.Context)
	}
	return fmt.Sprintf("context %q and referee %s", g.Context, g.Referee)
}

func (g matchGroup) String() string {
	return english.Plural(g.Matches, "match", "matches") + " with " + g.terms()
}

func mixedMatches(groups []matchGroup) error {
	const mostNamed = 8
	var named []string
	for _, group := range groups[:min(len(groups), mostNamed)] {
		named = append(named, group.String())
	}
	if len(groups) > mostNamed {
		named = append(named, fmt.Sprint("and ", len(groups)-mostNamed, " more such groups"))
	}
	return &failure{Code: "mixed_matches", status: statusRefused, Message: fmt.Sprintf(
		"the matches are not of one event: %s; choose with --context, --referee or --no-referee, or add them up with --mixed",
		strings.Join(named, "; "))}
}

func (s matchSelection) describe(w io.Writer) {
	for _, group := range s.Events {
		if len(s.Events) > 1 || group.Context != "" || group.Referee != nil {
			fmt.Fprintf(w, "Counted %s.\n", group)
		}
	}
	listMatches(w, "Disputed, and not counted:", s.Disputed)
	if len(s.Excluded) > 0 {
		fmt.Fprintln(w, "Not eligible, and not counted:")
	}
	for _, excluded := range s.Excluded {
		fmt.Fprintf(w, "  %s  %s\n", excluded.Match, excluded.Message)
	}
}

var countedFormat = jsonfile.Format{Name: "turnfold-counted", Version: 1, MaxBytes: aggregator.MaxProofBytes}

// A countedFile says which results a competition counts. A tournament proof cannot be
// split, and may also hold matches that are void, disputed or from elsewhere.
type countedFile struct {
	jsonfile.Header
	Winners map[game.Digest]*int `json:"winners"`
	// Ruled are those whose winner comes from a ruling, and need not be a proof's.
	Ruled []game.Digest `json:"ruled,omitzero"`
}

func (f *countedFile) Marshal() ([]byte, error) { return jsonfile.Marshal(f) }

func readCounted(r io.Reader) (*countedFile, error) {
	return jsonfile.Read[countedFile](r, countedFormat)
}

// countedMatches lets the file alone decide, since terms can change after a result counts.
func (c call) countedMatches(endings []aggregator.Summary) ([]aggregator.Summary, error) {
	if c.IsSet("context") || c.IsSet("referee") || c.Bool("no-referee") {
		return nil, usage("--counted says which matches count, so it does not go with --context or a referee")
	}
	counted, err := readFile(c.String("counted"), readCounted)
	if err != nil {
		return nil, err
	}
	results := aggregator.Results{}
	for _, match := range endings {
		winner, ok := counted.Winners[match.Match]
		isSeatOrDraw := winner == nil || *winner >= 0 && *winner < len(match.Players)
		if isSeatOrDraw && slices.Contains(counted.Ruled, match.Match) {
			match.Winner = winner
		}
		if ok && aggregator.SameSeat(match.Winner, winner) {
			results[match.Match] = match
		}
	}
	if unproved := len(counted.Winners) - len(results); unproved > 0 {
		message := fmt.Sprintf("the proofs do not show %d of the counted results", unproved)
		return nil, &failure{Code: "not_shown", Message: message, status: statusRefused}
	}
	return slices.Collect(maps.Values(results)), nil
}
