package client

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

// CheckEligible returns an [*Error] unless a match with this legal setup belongs in
// the competition. Seats may still be free.
func (c Competition) CheckEligible(games game.Games, setup game.Setup) error {
	if setup.Game != c.Game || setup.RulesVersion != c.RulesVersion {
		return ineligible("wrong_game", "the match is of %s version %d, and %s is for %s version %d",
			setup.Game, setup.RulesVersion, c.ID, c.Game, c.RulesVersion)
	}
	match := aggregator.Summary{Context: setup.Context, Referee: setup.Referee}
	for _, player := range setup.Players {
		match.Players = append(match.Players, player.Key)
	}
	eligibility := standings.Eligibility{Context: c.Context, Referee: c.Referee, OnRoster: c.isOnRoster}
	if exclusion := eligibility.Excludes(match); exclusion != nil {
		return ineligible(exclusion.Code, "in %s, %s", c.ID, exclusion.Message)
	}
	g, err := games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return err
	}
	return c.checkOptions(g, setup.Options)
}

func (t Terms) isOnRoster(key action.PublicKey) bool {
	return slices.ContainsFunc(t.Roster, func(e Entrant) bool { return e.Key == key })
}

func (t Terms) checkOptions(g *rules.Game, signed jsontext.Value) error {
	if t.CustomSetups || t.pins(signed) {
		return nil
	}
	if len(t.Setups) == 0 {
		if err := g.CheckStandard(signed); err != nil {
			return ineligible("custom_setup", "%s asks for a standard setup, but %v", t.ID, err)
		}
		return nil
	}
	// Another program may have signed the same options without their defaults.
	complete, err := g.Normalize(signed)
	if err != nil || !t.pins(complete) {
		return ineligible("custom_setup", "the match's setup is not one that %s pins", t.ID)
	}
	return nil
}

// pins reports whether some options are among the setups, in any layout.
func (t Terms) pins(options jsontext.Value) bool {
	wanted := canonical(options)
	return slices.ContainsFunc(t.Setups, func(setup jsontext.Value) bool { return bytes.Equal(canonical(setup), wanted) })
}

func canonical(options jsontext.Value) jsontext.Value {
	options = options.Clone()
	_ = options.Canonicalize(jsontext.CanonicalizeRawInts(false)) // what is not JSON stays as it is
	return options
}
