package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/standings"
)

// selectMatches counts those of some finished matches that the flags ask for.
func (c call) selectMatches(
	endings []aggregator.Summary, roster standings.Roster, method standings.Method,
) (standings.Selection, error) {
	if c.IsSet("counted") {
		return c.selectCounted(endings)
	}
	eligibility, err := c.eligibility(roster)
	if err != nil {
		return standings.Selection{}, err
	}
	eligibility.Method = method
	selection := standings.Select(endings, eligibility)
	if len(selection.Events) > 1 && !c.Bool("mixed") {
		return standings.Selection{}, mixedMatches(selection.Events)
	}
	return selection, nil
}

func (c call) selectCounted(endings []aggregator.Summary) (standings.Selection, error) {
	if c.IsSet("context") || c.IsSet("referee") || c.Bool("no-referee") {
		err := usage("--counted says which matches count, so it does not go with --context or a referee")
		return standings.Selection{}, err
	}
	counted, err := readFile(c.String("counted"), standings.ReadCounted)
	if err != nil {
		return standings.Selection{}, err
	}
	return counted.Select(endings)
}

func (c call) eligibility(roster standings.Roster) (standings.Eligibility, error) {
	if c.IsSet("referee") && c.Bool("no-referee") {
		return standings.Eligibility{}, usage("--referee and --no-referee do not go together")
	}
	referee, err := c.playerKey("referee")
	if err != nil {
		return standings.Eligibility{}, err
	}
	eligibility := standings.Eligibility{
		Context:    c.String("context"),
		AnyContext: !c.IsSet("context"),
		Referee:    referee,
		AnyReferee: !c.IsSet("referee") && !c.Bool("no-referee"),
	}
	if c.IsSet("roster") {
		eligibility.OnRoster = roster.Has
	}
	return eligibility, nil
}

// askedMethod returns "" if there is no --rank.
func (c call) askedMethod() (standings.Method, error) {
	method := rankMethod(c.String("rank"))
	known := []standings.Method{standings.ByPoints, standings.ByRating, standings.ByBestScore, standings.ByPlacement}
	if c.IsSet("rank") && !slices.Contains(known, method) {
		return "", usage("--rank is points, rating, best_score or placement, not %.40q", c.String("rank"))
	}
	return method, nil
}

// rankMethod reads a method as a person types it.
func rankMethod(text string) standings.Method {
	return standings.Method(strings.ReplaceAll(strings.ToLower(text), "-", "_"))
}

// methodFor returns the method that was asked for, or else the usual one, if that can rank all of the matches.
func (c call) methodFor(matches []aggregator.Summary, asked standings.Method) (standings.Method, error) {
	if len(matches) == 0 {
		return cmp.Or(asked, standings.ByPoints), nil
	}
	usual := standings.MethodFor(len(matches[0].Players))
	if usual == standings.ByRating {
		usual = standings.ByPoints
	}
	method := cmp.Or(asked, usual)
	for _, match := range matches {
		if err := method.Check(len(match.Players)); err != nil {
			return "", refuseMixed("the matches do not fit one table, as %v; choose with --rank", err)
		}
		if method == standings.ByBestScore && match.Game != matches[0].Game && !c.Bool("mixed") {
			return "", refuseMixed("scores in %s and %s are compared only with --mixed", matches[0].Game, match.Game)
		}
	}
	return method, nil
}

func refuseMixed(format string, args ...any) error {
	return &failure{Code: "mixed_matches", Message: fmt.Sprintf(format, args...), status: statusRefused}
}

// mixedMatches is the refusal to add up several events without being asked to.
func mixedMatches(events []standings.Event) error {
	const (
		mostNamed = 8
		remedy    = "choose with --context, --referee or --no-referee, or add them up with --mixed"
	)
	var named []string
	for _, event := range events[:min(len(events), mostNamed)] {
		named = append(named, event.String())
	}
	if len(events) > mostNamed {
		named = append(named, fmt.Sprintf("and %d more such groups", len(events)-mostNamed))
	}
	return refuseMixed("the matches are not of one event: %s; %s", strings.Join(named, "; "), remedy)
}

// describeSelection prints nothing if every match counts, and none has a context or a referee.
func describeSelection(w io.Writer, s standings.Selection) {
	for _, event := range s.Events {
		if len(s.Events) > 1 || event.Context != "" || event.Referee != nil {
			fmt.Fprintf(w, "Counted %s.\n", event)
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
