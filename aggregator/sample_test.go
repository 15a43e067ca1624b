package aggregator_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/wolf"
)

// These are real proofs and their verifying keys, which TestRewriteSamples made.
const (
	keysSample = "testdata/merged/keys.json"
	// The flat and the merged proof of a game have the same claim.
	flatGameSample   = "testdata/merged/game-flat.json"
	mergedGameSample = "testdata/merged/game-merged.json"
	// depthThreeSample has two short matches of Arena, that game, and one of Wolf.
	depthThreeSample = "testdata/merged/depth-three.json"
)

// These are the nodes of the tree of depthThreeSample.
const (
	twoShortMatches = iota
	firstTurnOfGame
	restOfGame
	joinOfGame
	joinOfArena
	matchOfWolf
	joinOfAll
)

var sampleGames = game.Games{arena.Game, wolf.Game}

var sampleVerifier = sync.OnceValue(func() aggregator.Verifier {
	file := must(os.ReadFile(keysSample))
	return aggregator.Verifier{Games: sampleGames, Keys: must(keys.ReadVerifier(bytes.NewReader(file)))}
})

func readSample(path string) *aggregator.Proof {
	return must(aggregator.ReadProof(bytes.NewReader(must(os.ReadFile(path)))))
}

func TestSamplesStayValid(t *testing.T) {
	for _, path := range []string{flatGameSample, mergedGameSample, depthThreeSample} {
		p := readSample(path)
		if err := sampleVerifier().Verify(p); err != nil || len(p.Proofs) != 1 || len(p.Proofs[0]) != foldBytes {
			t.Errorf("%s has %d proofs, and gives %v", path, len(p.Proofs), err)
		}
		if !bytes.Equal(must(p.Marshal()), must(os.ReadFile(path))) {
			t.Errorf("%s is now written in another way", path)
		}
	}
}

// A mergedFile is the proof of depth three, for a forger to change.
type mergedFile struct {
	*aggregator.Proof
	*aggregator.Join
}

func sampleKey(circuit string) aggregator.KeyName {
	return nameOf(must(sampleVerifier().Keys.Key(circuit)))
}

func (f mergedFile) swapNodes(i, j int) { f.Tree[i], f.Tree[j] = f.Tree[j], f.Tree[i] }

// useRuns gives the file a tree of one list.
func (f mergedFile) useRuns(runs ...aggregator.Node) {
	f.Tree = slices.Concat(runs, []aggregator.Node{{Parts: len(runs)}})
}

// In each of these the claim follows from the tree, so only the Groth16 proof can tell.
var consistentTreeForgeries = map[string]func(mergedFile){
	"two matches of a run swapped": func(f mergedFile) {
		slices.Reverse(f.Tree[twoShortMatches].Spans)
		slices.Reverse(f.Claim.Matches[:2])
	},
	"two subtrees swapped": func(f mergedFile) {
		f.Tree = slices.Concat(f.Tree[matchOfWolf:joinOfAll], f.Tree[:matchOfWolf], f.Tree[joinOfAll:])
		f.Claim.Matches = slices.Concat(f.Claim.Matches[3:], f.Claim.Matches[:3])
	},
	"a span dropped": func(f mergedFile) {
		f.Tree[twoShortMatches].Spans = f.Tree[twoShortMatches].Spans[1:]
		f.Claim.Matches = f.Claim.Matches[1:]
	},
	"a subtree dropped": func(f mergedFile) {
		f.Tree = f.Tree[:matchOfWolf]
		f.Claim.Matches = f.Claim.Matches[:3]
	},
	"a match added": func(f mergedFile) {
		match := play(game.Simulation{Game: arena.Game, Seed: 9, Actions: 1})
		added := must(aggregator.NewPlan(sampleGames, nil, match, wholeGame)).Claim.Matches[0]
		run := &f.Tree[twoShortMatches]
		run.Spans = slices.Insert(run.Spans, 0, spanOf(added))
		f.Claim.Matches = slices.Insert(f.Claim.Matches, 0, added)
	},
	"a span stretched over the next": func(f mergedFile) {
		f.Tree[firstTurnOfGame].Spans[0].To = f.Tree[restOfGame].Spans[0].To
		f.Tree = slices.Delete(f.Tree, restOfGame, joinOfGame+1)
	},
	"two spans that meet elsewhere": func(f mergedFile) {
		f.Tree[firstTurnOfGame].Spans[0].To = game.Digest{}
		f.Tree[restOfGame].Spans[0].From = game.Digest{}
	},
	"a run split in two": func(f mergedFile) {
		run := f.Tree[twoShortMatches]
		first := aggregator.Node{Leaf: run.Leaf, Spans: run.Spans[:1]}
		second := aggregator.Node{Leaf: run.Leaf, Spans: run.Spans[1:]}
		f.Tree = slices.Replace(f.Tree, 0, 1, first, second, aggregator.Node{Parts: 2})
	},
	"the tree made flat": func(f mergedFile) {
		f.useRuns(f.Tree[twoShortMatches], f.Tree[firstTurnOfGame], f.Tree[restOfGame], f.Tree[matchOfWolf])
	},
	"the tree nested in another way": func(f mergedFile) { f.swapNodes(joinOfArena, matchOfWolf) },
	"packs called actions":           func(f mergedFile) { f.Tree[firstTurnOfGame].Leaf = f.Tree[restOfGame].Leaf },
	"a fold's key dropped":           func(f mergedFile) { f.Folds = f.Folds[1:] },
	"a fold's key added":             func(f mergedFile) { f.Folds = append(f.Folds, sampleKey("fold/16")) },
	"a fold's key replaced":          func(f mergedFile) { f.Folds[0] = sampleKey("fold/16") },
	"a fold's key repeated":          func(f mergedFile) { f.Folds = append(f.Folds, f.Folds[0]) },
	"the folds' keys reordered":      func(f mergedFile) { slices.Reverse(f.Folds) },
	"the proof of a join below":      func(f mergedFile) { f.Proofs = readSample(mergedGameSample).Proofs },
}

var otherTreeForgeries = map[string]func(mergedFile){
	"a gap":                 func(f mergedFile) { f.Tree = slices.Delete(f.Tree, restOfGame, joinOfGame+1) },
	"two spans swapped":     func(f mergedFile) { f.swapNodes(firstTurnOfGame, restOfGame) },
	"a match unclaimed":     func(f mergedFile) { f.Claim.Matches = f.Claim.Matches[:3] },
	"a match out of place":  func(f mergedFile) { slices.Reverse(f.Claim.Matches[:2]) },
	"a match claimed twice": func(f mergedFile) { f.Claim.Matches = append(f.Claim.Matches, f.Claim.Matches[3]) },
	"a match proved twice": func(f mergedFile) {
		f.Claim.Matches = append(f.Claim.Matches, f.Claim.Matches[3])
		f.Tree = append(f.Tree, f.Tree[matchOfWolf], aggregator.Node{Parts: 2})
	},
	"a run outside the root": func(f mergedFile) { f.Tree = f.Tree[:joinOfAll] },
	"a run in a list": func(f mergedFile) {
		f.Tree[joinOfAll].Leaf = f.Tree[matchOfWolf].Leaf
		f.Tree[joinOfAll].Spans = f.Tree[matchOfWolf].Spans
	},
	"a key in a list":        func(f mergedFile) { f.Tree[joinOfAll].Leaf = f.Tree[matchOfWolf].Leaf },
	"a list of one":          func(f mergedFile) { f.Tree = append(f.Tree, aggregator.Node{Parts: 1}) },
	"a list of too many":     func(f mergedFile) { f.Tree[joinOfAll].Parts = 3 },
	"a list of fewer than 0": func(f mergedFile) { f.Tree[joinOfAll].Parts = -2 },
	"an empty node":          func(f mergedFile) { f.Tree = append(f.Tree, aggregator.Node{}) },
	"no tree":                func(f mergedFile) { f.Tree = nil },
	"no fold's key":          func(f mergedFile) { f.Folds = nil },
	"too many folds' keys":   func(f mergedFile) { f.Folds = slices.Repeat(f.Folds, fold.MaxFoldKeys) },

	"the join's key among the folds'": func(f mergedFile) { f.Folds[0] = f.Key },
	"a fold's key for the join's":     func(f mergedFile) { f.Key = f.Folds[0] },
	"a leaf's key for the lift's":     func(f mergedFile) { f.Lift = f.Tree[restOfGame].Leaf },
	"the lift's key for a leaf's":     func(f mergedFile) { f.Tree[restOfGame].Leaf = f.Lift },
	"the key of another game":         func(f mergedFile) { f.Tree[restOfGame].Leaf = f.Tree[matchOfWolf].Leaf },

	"a lift":                 func(f mergedFile) { f.Statements[0].Lift = f.Lift },
	"a leaf's key beside it": func(f mergedFile) { f.Statements[0].Leaf = f.Tree[restOfGame].Leaf },
	"a fold's key beside it": func(f mergedFile) { f.Statements[0].Fold = f.Folds[0] },
	"spans beside it":        func(f mergedFile) { f.Statements[0].Spans = f.Tree[restOfGame].Spans },
}

func verifyForgery(forge func(mergedFile)) error {
	p := readSample(depthThreeSample)
	forge(mergedFile{Proof: p, Join: p.Statements[0].Join})
	return sampleVerifier().Verify(reread(p))
}

func failsThePairing(err error) bool {
	return errors.Is(err, aggregator.ErrInvalid) && strings.Contains(err.Error(), "pairing")
}

func TestForgedTrees(t *testing.T) {
	for name, forge := range consistentTreeForgeries {
		if err := verifyForgery(forge); !failsThePairing(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for name, forge := range otherTreeForgeries {
		if err := verifyForgery(forge); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAJoinAndAFoldCannotPassForEachOther(t *testing.T) {
	v := sampleVerifier()
	flat := readSample(flatGameSample)
	merged := readSample(mergedGameSample)
	folded := flat.Statements[0]
	join := merged.Statements[0].Join
	// A join of that one fold would have this statement.
	ofTheFold := *join
	ofTheFold.Folds = []aggregator.KeyName{folded.Fold}
	ofTheFold.Tree = []aggregator.Node{{Leaf: folded.Leaf, Spans: folded.Spans}}
	underFoldsKey := ofTheFold
	underFoldsKey.Key = folded.Fold
	underJoinsKey := folded
	underJoinsKey.Fold = join.Key

	for name, c := range map[string]struct {
		statement aggregator.Statement
		evidence  *aggregator.Proof
	}{
		"a join called a fold":           {statement: folded, evidence: merged},
		"a join called a fold, by key":   {statement: underJoinsKey, evidence: merged},
		"a fold called a join":           {statement: aggregator.Statement{Join: join}, evidence: flat},
		"a fold called a join of itself": {statement: aggregator.Statement{Join: &ofTheFold}, evidence: flat},
		"a fold called a join, by key":   {statement: aggregator.Statement{Join: &underFoldsKey}, evidence: flat},
	} {
		forged := *c.evidence
		forged.Statements = []aggregator.Statement{c.statement}
		if err := v.Verify(&forged); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFileCannotHaveEvenATrueLift(t *testing.T) {
	s := standIn()
	p := s.prove(sevenActions(), wholeGame)
	prover := s.provers[aggregator.LiftCircuit().Name]
	p.Statements[0].Lift = nameOf(prover.VerifyingKey())
	p.Proofs[0] = proveLaxly(prover, must(p.Statements[0].PublicInputs(s.verifier.Keys)))
	check(p.Statements[0].Check(s.verifier.Keys, p.Proofs[0]))
	if err := s.verifier.Verify(reread(p)); !errors.Is(err, aggregator.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestMergedProofUnderOtherKeyNames(t *testing.T) {
	for name, forge := range map[string]func(mergedFile){
		"leaf": func(f mergedFile) { f.Tree[restOfGame].Leaf.Key[0]++ },
		"fold": func(f mergedFile) { f.Folds[1].Key[0]++ },
		"lift": func(f mergedFile) { f.Lift.Key[0]++ },
		"join": func(f mergedFile) { f.Key.Key[0]++ },
	} {
		if err := verifyForgery(forge); !errors.Is(err, keys.ErrMismatch) {
			t.Errorf("another %s key: got %v", name, err)
		}
	}
	if err := verifyForgery(func(f mergedFile) { f.Folds[0].Circuit = "fold/21" }); !errors.Is(err, keys.ErrMissing) {
		t.Errorf("a fold that the verifier lacks: got %v", err)
	}
}

// A stand-in set says that its circuits are the real ones. Here its keys file admits that one is not.
func TestMergeKeysForOtherCircuitsAreRefused(t *testing.T) {
	p := standIn().merge(
		standIn().prove(sevenActions(), aggregator.Selection{Turn: 1}),
		standIn().prove(sevenActions(), aggregator.Selection{Turn: 2}),
	)
	var exported bytes.Buffer
	must(standIn().keys.Export(t.Context(), &exported, keys.VerifyingKeys))
	for _, circuit := range aggregator.MergeCircuits() {
		laxDigest := standIn().provers[circuit.Name].VerifyingKey().CircuitDigest.String()
		truthful := strings.Replace(exported.String(), realDigest(circuit), laxDigest, 1)
		err := p.Statements[0].Check(must(keys.ReadVerifier(strings.NewReader(truthful))), p.Proofs[0])
		if !errors.Is(err, keys.ErrMismatch) || !strings.Contains(err.Error(), circuit.Name+" was made for") {
			t.Errorf("%s: got %v", circuit.Name, err)
		}
	}
}
