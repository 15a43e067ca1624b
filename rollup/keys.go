package rollup

import (
	"cmp"
	"slices"

	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/parallel"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// Keys name every key that a season proof may rest on. A verifier looks each circuit up among its own keys, and uses
// the digests only to explain a mismatch.
type Keys struct {
	// Leaves and Folds have those that the season has used so far, in the order of their names.
	Leaves []aggregator.KeyName `json:"leaves"`
	Folds  []aggregator.KeyName `json:"folds"`
	Lift   aggregator.KeyName   `json:"lift"`
	Join   aggregator.KeyName   `json:"join"`
	Step   aggregator.KeyName   `json:"step"`
	Season aggregator.KeyName   `json:"season"`
}

// All lists the keys, from those of the leaves up.
func (k Keys) All() []aggregator.KeyName {
	return slices.Concat(k.Leaves, k.Folds, []aggregator.KeyName{k.Lift, k.Join, k.Step, k.Season})
}

// with returns the keys together with those under the lift of some matches of g. The lift may also hold other
// games, whose leaves stay out.
func (k Keys) with(g *rules.Game, lifted aggregator.Statement) Keys {
	for _, name := range lifted.Keys() {
		_, isFold := aggregator.FoldClass(name.Circuit)
		_, _, isLeaf := leafCircuit(g, name.Circuit)
		switch {
		case isFold:
			k.Folds = withName(k.Folds, name)
		case isLeaf:
			k.Leaves = withName(k.Leaves, name)
		}
	}
	return k
}

func withName(names []aggregator.KeyName, name aggregator.KeyName) []aggregator.KeyName {
	if slices.Contains(names, name) {
		return names
	}
	names = append(slices.Clone(names), name)
	slices.SortFunc(names, func(a, b aggregator.KeyName) int { return cmp.Compare(a.Circuit, b.Circuit) })
	return names
}

// leafCircuit returns the named circuit and its pins, if it proves actions of g.
func leafCircuit(g *rules.Game, name string) (circuit keys.Circuit, pins []string, isLeaf bool) {
	switch {
	case name == keys.ActionCircuit(g).Name:
		return keys.ActionCircuit(g), g.Pins().Action, true
	case name == keys.PackCircuit(g).Name && !g.HasSecrets():
		return keys.PackCircuit(g), g.Pins().Pack, true
	}
	return keys.Circuit{}, nil, false
}

// ownKeys are a verifier's own keys for those that a proof names.
type ownKeys struct {
	fold.SeasonKeys
	season *keys.VerifyingKey
}

// own fails unless the verifier has each key, and that was made for the circuit that it knows by the key's name.
// Only g's leaves and only folds enter the two lists, so no other proof can pass for one of those.
func (k Keys) own(v *keys.Verifier, g *rules.Game) (ownKeys, error) {
	var own ownKeys
	// Each takes milliseconds when it is first used.
	parts := []func() error{
		func() (err error) {
			own.JoinKeys, err = aggregator.OwnJoinKeys(v, k.Join, k.Lift, k.Folds)
			return err
		},
		func() (err error) {
			own.season, err = ownKey(v, k.Season, SeasonCircuit(), fold.SeasonDigest)
			if err != nil {
				return err
			}
			own.Season, err = own.season.ForLift()
			return err
		},
		func() (err error) {
			own.Step, err = ownKeyOnBLS12377(v, k.Step, StepCircuit(g), g.Pins().Step...)
			return err
		},
		func() (err error) {
			own.Leaves, err = k.ownLeaves(v, g)
			return err
		},
	}
	err := parallel.Each(len(parts), func(i int) error { return parts[i]() })
	return own, err
}

func (k Keys) ownLeaves(v *keys.Verifier, g *rules.Game) ([]*bls12377.VerifyingKey, error) {
	if len(k.Leaves) > fold.MaxLeafKeys {
		return nil, invalid("it names %d keys of leaves, and a game has at most %d", len(k.Leaves), fold.MaxLeafKeys)
	}
	var leaves []*bls12377.VerifyingKey
	for _, name := range k.Leaves {
		circuit, pins, isLeaf := leafCircuit(g, name.Circuit)
		if !isLeaf {
			return nil, invalid("%.40q proves no actions of %s", name.Circuit, g.Name)
		}
		key, err := ownKeyOnBLS12377(v, name, circuit, pins...)
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, key)
	}
	return leaves, nil
}

func ownKey(v *keys.Verifier, name aggregator.KeyName, c keys.Circuit, pins ...string) (*keys.VerifyingKey, error) {
	if name.Circuit != c.Name {
		return nil, invalid("it names %.40q in the place of %s", name.Circuit, c.Name)
	}
	key, err := v.KeyFor(c, pins...)
	if err != nil {
		return nil, err
	}
	return key, key.Match(name.Key)
}

func ownKeyOnBLS12377(
	v *keys.Verifier, name aggregator.KeyName, c keys.Circuit, pins ...string,
) (*bls12377.VerifyingKey, error) {
	key, err := ownKey(v, name, c, pins...)
	if err != nil {
		return nil, err
	}
	return key.Key.(*bls12377.VerifyingKey), nil // KeyFor has checked the curve.
}
