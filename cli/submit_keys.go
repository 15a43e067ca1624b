package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// pinnedKeys returns a set with the competition's verifying keys. Unless the user
// names one it is a set of their own, so that to submit is never to trust a server
// for any other command.
func (c call) pinnedKeys(api *client.Client, competition client.Competition) (*keys.Set, error) {
	if len(competition.Keys) == 0 {
		return nil, fmt.Errorf("%w: competition %s names none", keys.ErrMissing, competition.ID)
	}
	name := c.pinnedSetName(competition)
	set, err := c.openKeys(name, keys.Options{})
	if err != nil {
		return nil, err
	}
	err = competition.CheckKeys(set.Verifier())
	if errors.Is(err, keys.ErrMissing) {
		c.notice("Adding the server's keys to key set %q.", name)
		_, err = c.importVerifyingKeys(api, set, nil)
		if err == nil {
			err = competition.CheckKeys(set.Verifier())
		}
	}
	return set, err
}

// pinnedSetName takes a competition that pins some key.
func (c call) pinnedSetName(competition client.Competition) string {
	if c.IsSet("keyset") {
		return c.String("keyset")
	}
	return "server-" + competition.Keys[0].Key.Short()
}

// circuits returns the least that is worth downloading to prove the match: its
// leaves' circuit, and the narrowest pinned fold that holds them all. If no such
// fold fits the memory, it is the widest that does.
func (e *entry) circuits(start *game.Position, competition client.Competition) []string {
	isPinned := func(c keys.Circuit) bool {
		return slices.ContainsFunc(competition.Keys, func(k aggregator.KeyName) bool { return k.Circuit == c.Name })
	}
	g := start.Game()
	leaves := len(e.match.Actions)
	leaf := keys.ActionCircuit(g)
	if leaves > slices.Max(fold.Classes()).Slots() && !g.HasSecrets() && isPinned(keys.PackCircuit(g)) {
		leaf = keys.PackCircuit(g)
		leaves = (leaves + g.PackSize - 1) / g.PackSize
	}
	var chosen fold.Class
	for _, class := range fold.Classes() {
		if !isPinned(aggregator.FoldCircuit(class)) {
			continue
		}
		// The first is taken even if it does not fit, so that the pipeline says what it needs.
		if chosen == 0 || chosen.Slots() < leaves && e.pipeline.HasMemoryFor(class) {
			chosen = class
		}
	}
	if chosen == 0 {
		return []string{leaf.Name}
	}
	return []string{aggregator.FoldCircuit(chosen).Name, leaf.Name}
}
