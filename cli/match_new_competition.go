package cli

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
)

// newCompetitionMatch offers a match under a competition's terms.
func newCompetitionMatch(c call, api *client.Client) error {
	if c.IsSet("context") || c.IsSet("referee") {
		return usage("--competition gives the context and the referee, so leave out --context and --referee")
	}
	if c.String("competition") == "" {
		return usage("--competition needs an ID")
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	me, set, err := c.openPlayer(mustExist)
	if err != nil {
		return err
	}
	target, err := api.Competition(c.Context.Context, c.String("competition"))
	if err != nil {
		return err
	}
	if err := offer.CheckDates(target, time.Now()); err != nil {
		return err
	}
	g, err := c.competitionGame(target)
	if err != nil {
		return err
	}
	if g.RefereeRolls() && target.ServerReferees {
		return usage(`the server issues each attempt in %s, so start one with "match find"`, target.ID)
	}
	setup, err := c.competitionSetup(target, g)
	if err != nil {
		return err
	}
	setup, err = offer.Complete(target, g, setup, me.Signer.Public())
	if err != nil {
		return err
	}
	inUse, err := c.useCompetitionKeys(&me, api, target, set)
	if err != nil {
		return err
	}
	if inUse != set {
		c.notice("This match is played with the server's keys: give --keyset %s to its other commands.",
			c.pinnedSetName(target))
	}
	return c.offerMatch(me, setup, out)
}

// competitionGame returns the competition's game, which --game may only repeat.
func (c call) competitionGame(target competition.Competition) (*rules.Game, error) {
	if c.IsSet("game") && !strings.EqualFold(c.String("game"), target.Game) {
		return nil, usage("%s is a competition of %s, not of %.40q", target.ID, target.Game, c.String("game"))
	}
	return c.games.Find(target.Game, target.RulesVersion)
}

// competitionSetup returns a setup with the options of --setup, or else the competition's.
func (c call) competitionSetup(target competition.Competition, g *rules.Game) (game.Setup, error) {
	options := offer.DefaultOptions(target, g)
	if c.IsSet("setup") || options == nil {
		return c.setupWithOptions(g)
	}
	return game.NewSetup(g, options, rand.Reader)
}

// useCompetitionKeys gives a player keys that can prove the competition's secret actions, and
// returns their set. That is the chosen one if it will do, and else one with the server's keys.
func (c call) useCompetitionKeys(
	me *player.Player, api *client.Client, target competition.Competition, chosen *keys.Set,
) (*keys.Set, error) {
	g, err := c.games.Find(target.Game, target.RulesVersion)
	if err != nil || !g.HasSecrets() {
		return chosen, err
	}
	pinned, err := offer.ActionKey(target, g)
	if err != nil {
		return nil, err
	}
	set := chosen
	circuit := keys.ActionCircuit(g).Name
	own, err := chosen.Verifier().Key(circuit)
	if err != nil || own.Digest() != keys.Digest(pinned) {
		set, err = c.pinnedKeys(api, target)
		if err != nil {
			return nil, err
		}
	}
	if me.Signer != nil {
		if err := c.fetchProvingKeys(api, set, []string{circuit}); err != nil {
			return nil, err
		}
	}
	me.VerifyingKeys = set.Verifier()
	me.ProvingKeys = set
	return set, nil
}
