package competition

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
)

// A SeasonSource gives a server's season proofs. Package client has one. An audit trusts nothing that it gives.
type SeasonSource interface {
	// KeptSeason returns nil if the server has no season proof of the competition.
	KeptSeason(ctx context.Context, id string) (*rollup.Proof, error)
	// SeasonEntries returns the first so many of its entries.
	SeasonEntries(ctx context.Context, id string, count int) ([]rollup.Entry, error)
}

// A SeasonAudit says what became of a competition's season proof in an audit.
type SeasonAudit struct {
	// Unused says why the season proof stood for no result, or is empty.
	Unused string `json:"unused,omitzero"`
	// Covers is how many counted matches it stood for. Those rest on all of its keys, of which a competition pins
	// only some.
	Covers  int             `json:"covers"`
	Heading *rollup.Heading `json:"proof,omitzero"`
}

// readSeason verifies the season proof, if there is one, and notes each match in it.
func (a *auditRun) readSeason(ctx context.Context) error {
	if a.Seasons == nil {
		return nil
	}
	proof, err := a.Seasons.KeptSeason(ctx, a.id)
	if err != nil || proof == nil {
		return err
	}
	verifier := rollup.Verifier(a.Verifier)
	report, err := verifier.Verify(proof)
	if errors.Is(err, keys.ErrMissing) {
		a.report.Season = &SeasonAudit{Unused: err.Error()}
		return nil
	}
	if err != nil {
		return fmt.Errorf("the season proof: %w", err)
	}
	c := a.report.Competition
	if err := c.checkOwnSeason(report.Heading); err != nil {
		return err
	}
	if !c.acceptsAllOf(proof.Claim.Terms) {
		a.report.Season = &SeasonAudit{Unused: "its referee or its setups are no longer the competition's"}
		return nil
	}

	entries, err := a.Seasons.SeasonEntries(ctx, a.id, report.Matches)
	if err != nil {
		return err
	}
	if err := verifier.CheckEntries(proof, entries); err != nil {
		return auditFailure("the season proof: %s; try again if one has just been amended", err.Error())
	}
	a.report.Season = &SeasonAudit{Heading: &report.Heading}
	a.roster = c.Names()
	a.unlisted = map[game.Digest]rollup.Entry{}
	for _, entry := range entries {
		a.unlisted[entry.Match] = entry
	}
	return nil
}

// checkOwnSeason fails unless a season proof is of this competition, and has no key in the place of a pinned one.
func (c Competition) checkOwnSeason(h rollup.Heading) error {
	if h.Game != c.Game || h.RulesVersion != c.RulesVersion || h.Context != c.Context {
		return auditFailure("the season proof is not that of %s", c.ID)
	}
	for _, pin := range c.Keys {
		isAnother := func(key aggregator.KeyName) bool { return key.Circuit == pin.Circuit && key != pin }
		if slices.ContainsFunc(h.Keys, isAnother) {
			return auditFailure("the season proof has another key for %s than the one that is pinned", pin.Circuit)
		}
	}
	return nil
}

// acceptsAllOf reports whether the present terms accept the referee and the setup of every match in a season.
func (c Competition) acceptsAllOf(season rollup.Terms) bool {
	isRefused := func(setup jsontext.Value) bool { return !c.CustomSetups && !c.hasSetup(setup) }
	hasReferee := c.IsRefereedBy(season.Referee) || c.Referee == nil && season.Referee == nil
	return hasReferee && !slices.ContainsFunc(season.Setups, isRefused)
}

// takeEntry returns the season's entry for a result, and whether that shows how the match was played. A ruling
// is checked against the match's own proofs.
func (a *auditRun) takeEntry(result Result) (entry rollup.Entry, standsForProof bool) {
	entry, isInSeason := a.unlisted[result.Match]
	delete(a.unlisted, result.Match)
	return entry, isInSeason && !entry.Ruled && result.Ruling == nil
}

// addEntry counts a match that the season proof shows.
func (a *auditRun) addEntry(entry rollup.Entry) error {
	c := a.report.Competition
	match := aggregator.Summary{Game: c.Game, Match: entry.Match, Context: c.Context, Players: entry.Players}
	match.Outcome = entry.Ranking().Apply(game.Outcome{Finished: true})
	hasLeft := func(key action.PublicKey) bool { return !a.roster.Has(a.successors.Of(key)) }
	if slices.ContainsFunc(match.Players, hasLeft) {
		a.report.Ineligible = append(a.report.Ineligible, match.Match)
	}
	a.report.Season.Covers++
	a.counted[match.Match] = match
	return a.count(match)
}

// checkAllListed fails if the server has dropped a result that its own season proof has.
func (a *auditRun) checkAllListed() error {
	for match := range a.unlisted {
		return auditFailure("%s is in the season proof, and is not listed", match)
	}
	return nil
}
