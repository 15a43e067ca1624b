package competition

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// CheckKeys fails with [keys.ErrMissing] or [keys.ErrMismatch] unless own has every
// key that the competition is pinned to.
func (c Competition) CheckKeys(own *keys.Verifier) error {
	for _, pin := range c.Keys {
		key, err := own.Key(pin.Circuit)
		if err != nil {
			return fmt.Errorf("competition %s: %w", c.ID, err)
		}
		if key.Digest() != pin.Key {
			return fmt.Errorf("%w: competition %s is pinned to key %s for %s, and the key here is %s",
				keys.ErrMismatch, c.ID, pin.Key.Short(), pin.Circuit, key.Digest().Short())
		}
	}
	return nil
}

// PinnedTo returns the competition with each of a set's keys that its proofs could use.
// The set must have the keys that are already pinned.
func (c Competition) PinnedTo(games game.Games, set *keys.Set) (Competition, error) {
	g, err := games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return Competition{}, err
	}
	if err := c.CheckKeys(set.Verifier()); err != nil {
		return Competition{}, err
	}
	listing, err := set.List()
	if err != nil {
		return Competition{}, err
	}
	isUsable := map[string]bool{}
	for _, circuit := range aggregator.Circuits(g, game.MaxActions) {
		isUsable[circuit.Name] = true
	}
	c.Keys = nil
	for _, key := range listing.Keys {
		if isUsable[key.Circuit] {
			c.Keys = append(c.Keys, aggregator.KeyName{Circuit: key.Circuit, Key: key.VerifyingKeyDigest})
		}
	}
	return c, nil
}

// PinsKeysOf reports whether a proof was made with pinned keys alone.
func (c Competition) PinsKeysOf(proof *aggregator.Proof) bool {
	for _, statement := range proof.Statements {
		for _, key := range statement.Keys() {
			if !slices.Contains(c.Keys, key) {
				return false
			}
		}
	}
	return true
}
