package aggregator

import (
	"math/big"
	"slices"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/parallel"
	"github.com/turnfold/turnfold/keys"
)

// This file works out a join's two public inputs, from its statement and the verifier's own keys.

func (s Statement) joinInstance(own *keys.Verifier) (instance, error) {
	if s.Leaf != (KeyName{}) || s.Fold != (KeyName{}) || s.Spans != nil {
		return instance{}, invalid("a join has its spans in its tree, and nowhere else")
	}
	joinKeys, err := s.Join.ownKeys(own)
	if err != nil {
		return instance{}, err
	}
	content, err := s.Join.content(own)
	if err != nil {
		return instance{}, err
	}
	inputs, err := fold.JoinInputs(joinKeys, content)
	if err != nil {
		return instance{}, invalid("%v", err)
	}
	key, err := s.Join.ownJoinKey(own)
	return instance{key, inputs}, err
}

func (j *Join) ownJoinKey(own *keys.Verifier) (*keys.VerifyingKey, error) {
	return j.Key.ownKey(own, JoinCircuit(), fold.JoinDigest)
}

// ownKeys returns the verifier's own keys for those that the join names. Only a fold's key can enter the list of
// folds, which is what keeps a join from passing for a fold.
func (j *Join) ownKeys(own *keys.Verifier) (fold.JoinKeys, error) {
	if len(j.Folds) == 0 || len(j.Folds) > fold.MaxFoldKeys {
		return fold.JoinKeys{}, invalid("a join names 1 to %d folds, not %d", fold.MaxFoldKeys, len(j.Folds))
	}
	liftKey, err := j.Lift.ownKey(own, LiftCircuit(), lift.CircuitDigest)
	if err != nil {
		return fold.JoinKeys{}, err
	}
	// Each takes milliseconds when it is first used.
	prepared := make([]*lift.Key, 1+len(j.Folds))
	err = parallel.Each(len(prepared), func(i int) error {
		key, err := j.ownKeyOnBW6(own, i)
		if err != nil {
			return err
		}
		prepared[i], err = key.ForLift()
		return err
	})
	return fold.JoinKeys{Lift: onBLS12377(liftKey), Join: prepared[0], Folds: prepared[1:]}, err
}

// ownKeyOnBW6 returns the join's key for the index 0, and those of its folds after that.
func (j *Join) ownKeyOnBW6(own *keys.Verifier, index int) (*keys.VerifyingKey, error) {
	if index == 0 {
		return j.ownJoinKey(own)
	}
	name := j.Folds[index-1]
	class, err := name.foldClass()
	if err != nil {
		return nil, err
	}
	return name.ownKey(own, FoldCircuit(class), class.Digest())
}

// content hashes the tree. Every node must be part of the one that comes last, so no span escapes the hash.
func (j *Join) content(own *keys.Verifier) (fold.Content, error) {
	leafKeys := leafKeyDigests{own: own}
	var trees []fold.Content
	for _, node := range j.Tree {
		switch {
		case node.Parts == 0 && len(node.Spans) > 0:
			leafKey, err := leafKeys.of(node.Leaf)
			if err != nil {
				return fold.Content{}, err
			}
			trees = append(trees, fold.RunContent(leafKey, elementsOf(node.Spans)))
		case node.isListOfAtMost(min(len(trees), fold.JoinSlots)):
			first := len(trees) - node.Parts
			trees = slices.Replace(trees, first, len(trees), fold.PartsContent(trees[first:]))
		default:
			return fold.Content{}, invalid("a node of its tree has neither spans nor 2 to %d parts", fold.JoinSlots)
		}
	}
	if len(trees) != 1 {
		return fold.Content{}, invalid("its tree has %d roots", len(trees))
	}
	return trees[0], nil
}

func (n Node) isListOfAtMost(parts int) bool {
	return 2 <= n.Parts && n.Parts <= parts && n.Leaf == KeyName{} && n.Spans == nil
}

// leafKeyDigests hashes each of the verifier's own leaf keys once.
type leafKeyDigests struct {
	own    *keys.Verifier
	byName map[KeyName]*big.Int
}

func (d *leafKeyDigests) of(name KeyName) (*big.Int, error) {
	if digest, isKnown := d.byName[name]; isKnown {
		return digest, nil
	}
	key, err := name.ownLeafKey(d.own)
	if err != nil {
		return nil, err
	}
	if d.byName == nil {
		d.byName = map[KeyName]*big.Int{}
	}
	d.byName[name] = fold.KeyDigest(onBLS12377(key))
	return d.byName[name], nil
}
