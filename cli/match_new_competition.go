package cli

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// newCompetitionMatch offers a match under a competition's terms. Whatever would keep
// it from counting is found now, and not after the game.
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
	me, _, err := c.openPlayer(mustExist)
	if err != nil {
		return err
	}
	competition, err := api.Competition(c.Context.Context, c.String("competition"))
	if err != nil {
		return err
	}
	// The dates bound submission, so a match may be played before it opens.
	if now := time.Now(); competition.Status(now) == client.Closed {
		return competition.CheckOpen(now)
	}
	if c.IsSet("game") && !strings.EqualFold(c.String("game"), competition.Game) {
		return usage("%s is a competition of %s, not of %.40q", competition.ID, competition.Game, c.String("game"))
	}
	g, err := c.games.Find(competition.Game, competition.RulesVersion)
	if err != nil {
		return err
	}
	setup, err := c.competitionSetup(g, competition)
	if err != nil {
		return err
	}
	seated := setup
	seated.Players = []game.Player{{Key: me.Signer.Public()}}
	if err := competition.CheckEligible(c.games, seated); err != nil {
		return err
	}
	if g.HasSecrets() {
		set, key, err := c.secretKeys(api, g, competition)
		if err != nil {
			return err
		}
		setup.ActionKey = key
		me.VerifyingKeys = set.Verifier()
		me.ProvingKeys = set
	}
	return c.offerMatch(me, setup, out)
}

// competitionSetup has the options of --setup, or else the first that are pinned.
func (c call) competitionSetup(g *rules.Game, competition client.Competition) (setup game.Setup, err error) {
	var options jsontext.Value
	if len(competition.Setups) > 0 {
		options = competition.Setups[0]
	} else {
		options, _ = g.FairOptions() // a game that has none needs --setup, as newSetup will say
	}
	if c.IsSet("setup") || options == nil {
		setup, err = c.newSetup(g)
	} else {
		setup, err = game.NewSetup(g, options, rand.Reader)
	}
	setup.Context = competition.Context
	setup.Referee = competition.Referee
	return setup, err
}

// secretKeys returns the key that a competition pins for secret actions, and a set
// that can prove with it.
func (c call) secretKeys(
	api *client.Client, g *rules.Game, competition client.Competition,
) (*keys.Set, *game.KeyDigest, error) {
	circuit := keys.ActionCircuit(g).Name
	i := slices.IndexFunc(competition.Keys, func(pin aggregator.KeyName) bool { return pin.Circuit == circuit })
	if i < 0 {
		return nil, nil, fmt.Errorf("%w: competition %s pins none for %s", keys.ErrMissing, competition.ID, circuit)
	}
	pinned := competition.Keys[i].Key
	set, err := c.keySet(false)
	if err != nil {
		return nil, nil, err
	}
	if own, err := set.Verifier().Key(circuit); err != nil || own.Digest() != pinned {
		set, err = c.pinnedKeys(api, competition)
		if err != nil {
			return nil, nil, err
		}
		c.notice("This match is played with the server's keys: give --keyset %s to its other commands.",
			c.pinnedSetName(competition))
	}
	return set, new(game.KeyDigest(pinned)), c.fetchProvingKeys(api, set, []string{circuit})
}
