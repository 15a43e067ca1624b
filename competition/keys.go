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
//
// The lift and the join are pinned only if the terms accept merged proofs. The set must then have them, and
// they are refused with a [*Refusal] if they would undo a ceremony that the other keys came from.
func (c Competition) PinnedTo(games game.Games, set *keys.Set) (Competition, error) {
	g, err := games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return Competition{}, err
	}
	if err := c.CheckKeys(set.Verifier()); err != nil {
		return Competition{}, err
	}
	circuits := aggregator.Circuits(g, game.MaxActions)
	if c.MergedProofs || c.PinsMergeKeys() {
		circuits = append(circuits, aggregator.MergeCircuits()...)
	}
	usable, err := keysOf(set, circuits)
	if err != nil {
		return Competition{}, err
	}
	if c.MergedProofs && !c.PinsMergeKeys() {
		if err := checkMergeKeys(set, usable); err != nil {
			return Competition{}, err
		}
	}
	c.Keys = nil
	for _, key := range usable {
		c.Keys = append(c.Keys, aggregator.KeyName{Circuit: key.Circuit, Key: key.VerifyingKeyDigest})
	}
	return c, nil
}

// keysOf returns the keys that a set has for some circuits, in the set's order.
func keysOf(set *keys.Set, circuits []keys.Circuit) ([]keys.ListedKey, error) {
	listing, err := set.List()
	if err != nil {
		return nil, err
	}
	isOfAnotherCircuit := func(key keys.ListedKey) bool {
		return !slices.ContainsFunc(circuits, func(c keys.Circuit) bool { return c.Name == key.Circuit })
	}
	return slices.DeleteFunc(listing.Keys, isOfAnotherCircuit), nil
}

// CheckPinned takes a verified proof, and fails with [keys.ErrMismatch] unless the competition pins every key
// on which the proof of one of its matches could rest.
//
// A tournament may also hold matches under other rules, whose leaves' keys are not pinned. That is safe, since a
// verifier accepts a leaf only for a match of the leaf's own game and version. Any fold, lift or join in the
// proof could stand for any match, so all of those must be pinned.
func (c Competition) CheckPinned(games game.Games, proof *aggregator.Proof) error {
	g, err := games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return err
	}
	ownLeaves := []string{keys.ActionCircuit(g).Name, keys.PackCircuit(g).Name}
	for _, statement := range proof.Statements {
		for _, key := range statement.Keys() {
			_, isFold := aggregator.FoldClass(key.Circuit)
			needsPin := isFold || isMergeKey(key) || slices.Contains(ownLeaves, key.Circuit)
			if needsPin && !slices.Contains(c.Keys, key) {
				return fmt.Errorf("%w: the proof was made with key %s for %s, which %s does not pin",
					keys.ErrMismatch, key.Key.Short(), key.Circuit, c.ID)
			}
		}
	}
	return nil
}
