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
	setup, err := c.competitionSetup(target, g)
	if err != nil {
		return err
	}
	setup, err = offer.Complete(target, g, setup, me.Signer.Public())
	if err != nil {
		return err
	}
	if g.HasSecrets() {
		actionKey := keys.Digest(*setup.ActionKey)
		set, err = c.keysForSecrets(api, target, set, keys.ActionCircuit(g).Name, actionKey)
		if err != nil {
			return err
		}
		me.VerifyingKeys = set.Verifier()
		me.ProvingKeys = set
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

// keysForSecrets returns a set that can prove a circuit under its pinned key. That is the
// chosen set if it has the key, and else one with the server's keys.
func (c call) keysForSecrets(
	api *client.Client, target competition.Competition, chosen *keys.Set, circuit string, pinned keys.Digest,
) (*keys.Set, error) {
	set := chosen
	own, err := chosen.Verifier().Key(circuit)
	if err != nil || own.Digest() != pinned {
		set, err = c.pinnedKeys(api, target)
		if err != nil {
			return nil, err
		}
		c.notice("This match is played with the server's keys: give --keyset %s to its other commands.",
			c.pinnedSetName(target))
	}
	if err := c.fetchProvingKeys(api, set, []string{circuit}); err != nil {
		return nil, err
	}
	return set, nil
}
