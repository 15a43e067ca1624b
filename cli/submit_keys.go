package cli

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// pinnedKeys returns a set with the verifying keys of a competition's flat proofs. Unless the user names
// a set, they get one of their own, so that no other command comes to trust the server.
func (c call) pinnedKeys(api *client.Client, target competition.Competition) (*keys.Set, error) {
	// A player's set goes on serving after the competition has gained the lift and the join.
	target.Keys = target.FlatKeys()
	if len(target.Keys) == 0 {
		return nil, fmt.Errorf("%w: competition %s names none", keys.ErrMissing, target.ID)
	}
	name := c.pinnedSetName(target)
	set, err := c.openKeys(name, keys.Options{})
	if err != nil {
		return nil, err
	}
	err = target.CheckKeys(set.Verifier())
	if errors.Is(err, keys.ErrMissing) {
		c.notice("Adding the server's keys to key set %q.", name)
		if _, err := api.ImportVerifyingKeys(c.Context.Context, set, nil); err != nil {
			return nil, err
		}
		err = target.CheckKeys(set.Verifier())
	}
	return set, err
}

// pinnedSetName takes a competition that pins some key for flat proofs.
func (c call) pinnedSetName(target competition.Competition) string {
	if c.IsSet("keyset") {
		return c.String("keyset")
	}
	return "server-" + target.FlatKeys()[0].Key.Short()
}

// circuitsToFetch names the pinned circuits that the job needs for a match of so many actions.
func (j *job) circuitsToFetch(g *rules.Game, actions int, target competition.Competition) []string {
	var names []string
	for _, circuit := range j.pipeline.ChooseCircuits(g, actions, target.Keys) {
		names = append(names, circuit.Name)
	}
	return names
}
