package aggregator_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6fr "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// BenchmarkVerify times a game proof from its file, with keys read afresh or kept,
// beside the groth16.Verify inside it.
func BenchmarkVerify(b *testing.B) {
	proof := proofOf(sevenActions(), wholeGame)
	file := must(proof.Marshal())
	statement := proof.Statements[0]
	leafKey := must(verifier.Keys.Key(statement.Leaf.Circuit))
	foldKey := must(verifier.Keys.Key(statement.Fold.Circuit))

	// The built-in games are pinned, so that a fresh verifier compiles nothing. Here Nim is too.
	nim.Game.Pin(rules.Pins{Action: []string{leafKey.CircuitDigest.String()}})
	defer nim.Game.Pin(rules.Pins{})
	afresh := func() *keys.Verifier { return must(keys.Open(home, keys.Local, keys.Options{})).Verifier() }
	for name, own := range map[string]func() *keys.Verifier{"cold": afresh, "warm": set.Verifier} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				v := aggregator.Verifier{Games: games, Keys: own()}
				check(v.Verify(must(aggregator.ReadProof(bytes.NewReader(file)))))
			}
		})
	}

	span := statement.Spans[0]
	spans := []fold.Span{{From: fr.Element(span.From), To: fr.Element(span.To)}}
	var inputs []bw6fr.Element
	for _, input := range fold.PublicInputs(leafKey.Key.(*bls12377.VerifyingKey), spans) {
		inputs = append(inputs, *new(bw6fr.Element).SetBigInt(input))
	}
	decoded := must(snark.DecodeProof(ecc.BW6_761, proof.Proofs[0]))
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			check(snark.Verify(foldKey.Key, decoded, inputs...))
		}
	})
}

// BenchmarkVerifyMerged times the flat and the merged proof of one game from their files, with keys read afresh
// or kept. The proof of depth three also has three more matches.
func BenchmarkVerifyMerged(b *testing.B) {
	keyFile := must(os.ReadFile(keysSample))
	afresh := func() *keys.Verifier { return must(keys.ReadVerifier(bytes.NewReader(keyFile))) }
	kept := func() *keys.Verifier { return sampleVerifier().Keys }
	for _, path := range []string{flatGameSample, mergedGameSample, depthThreeSample} {
		file := must(os.ReadFile(path))
		check(verifyFile(sampleVerifier(), file))
		name := strings.TrimSuffix(filepath.Base(path), ".json")
		run := func(state string, own func() *keys.Verifier) {
			b.Run(state+"/"+name, func(b *testing.B) {
				for b.Loop() {
					check(verifyFile(aggregator.Verifier{Games: sampleGames, Keys: own()}, file))
				}
			})
		}
		run("cold", afresh)
		run("warm", kept)
	}
}
