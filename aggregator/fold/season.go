package fold

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/lift"
)

// This file is what a season proof says. season_witness.go has what it is proved from.

const (
	// SeasonSlots is the most steps that one season proof adds, and the most spans that it reads.
	SeasonSlots = 32
	// SeasonSources is the most runs that one season proof starts to read.
	SeasonSources = 4
	// MaxLeafKeys allows for a game's actions and its packs.
	MaxLeafKeys = 2
	// MaxJoinDepth is the most nodes that may lie above a run in a join's tree, for a season proof to read it.
	MaxJoinDepth = 8
)

// SeasonCircuit returns the season circuit, to be compiled to R1CS over the scalar field of BW6-761.
func SeasonCircuit() frontend.Circuit { return blankSeason(SeasonSlots, SeasonSources) }

// SeasonKeys are all the keys that a season proof rests on. The caller must trust them.
type SeasonKeys struct {
	JoinKeys
	Season *lift.Key
	Step   *groth16bls12377.VerifyingKey
	// Leaves must have only the keys of the season's own game.
	Leaves []*groth16bls12377.VerifyingKey
}

// A SeasonClaim says that steps lead from the state Start to State.
type SeasonClaim struct {
	Start, State fr.Element

	// A proof in the middle of a round also passes on what it has read. In a finished round these are zero.
	unread *big.Int
	span   Span
}

func (c SeasonClaim) cursor() cursor {
	return cursor{Unread: cmp.Or(c.unread, new(big.Int)), From: stateOf(c.span.From), To: stateOf(c.span.To)}
}

// SeasonInputs returns the public inputs of a season proof: the digest of the keys, and then that of the claim.
func SeasonInputs(keys SeasonKeys, c SeasonClaim) ([]*big.Int, error) {
	digests, err := keys.digests()
	if err != nil {
		return nil, err
	}
	content := contentBlocks(stateOf(c.Start), stateOf(c.State), c.cursor())
	return []*big.Int{nativeDigest(seasonKeysTag, digests.blocks()), nativeDigest(seasonTag, content)}, nil
}

func (k SeasonKeys) digests() (seasonDigests, error) {
	if err := checkKey(k.Lift, liftInputs); err != nil {
		return seasonDigests{}, fmt.Errorf("fold: the lift's key: %w", err)
	}
	if err := checkKey(k.Step, stepInputs); err != nil {
		return seasonDigests{}, fmt.Errorf("fold: the step's key: %w", err)
	}
	lists, err := k.lists()
	return seasonDigests{
		lift:   keyDigestOf(k.Lift, liftInputs),
		step:   keyDigestOf(k.Step, stepInputs),
		join:   k.Join.Digest(),
		season: k.Season.Digest(),
		lists:  lists,
	}, err
}

func (k SeasonKeys) lists() (keyLists, error) {
	folds, err := keyListOf(k.Folds)
	if err != nil {
		return keyLists{}, err
	}
	if len(k.Leaves) > MaxLeafKeys {
		return keyLists{}, fmt.Errorf("fold: got %d keys of leaves, expected at most %d", len(k.Leaves), MaxLeafKeys)
	}
	lists := keyLists{Folds: folds}
	for i := range lists.Leaves {
		lists.Leaves[i] = 0
	}
	for i, key := range k.Leaves {
		lists.Leaves[i] = KeyDigest(key)
	}
	return lists, nil
}

// RegisterHints readies gnark's solver for this package's circuits. Whatever makes a witness of one does so too.
func RegisterHints() { registerHints() }
