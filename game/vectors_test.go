package game_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/wolf"
)

var rewriteVectors = flag.Bool("rewrite-vectors", false, "write "+vectorsFile+" afresh")

// vectorsFile is described in docs/signing.md.
const vectorsFile = "testdata/signing.json"

type signingVectors struct {
	Hashes  []hashVector  `json:"hashes"`
	Matches []matchVector `json:"matches"`
}

type hashVector struct {
	Tag    arith.Tag     `json:"tag"`
	Inputs []arith.Value `json:"inputs"`
	Hash   arith.Value   `json:"hash"`
}

type matchVector struct {
	// PrivateKeys are the players', and then the referee's.
	PrivateKeys []*action.PrivateKey `json:"private_keys"`
	Seeds       []action.Seed        `json:"seeds"`
	game.Agreement
	CanonicalSetup string         `json:"canonical_setup"`
	Match          game.Digest    `json:"match"`
	Steps          []actionVector `json:"steps"`
}

type actionVector struct {
	State        game.State     `json:"state"`
	PackedState  []arith.Value  `json:"packed_state"`
	StateDigest  game.Digest    `json:"state_digest"`
	Secret       jsontext.Value `json:"secret,omitzero"`
	Action       action.Signed  `json:"action"`
	PackedAction []arith.Value  `json:"packed_action"`
	// Histories are what the signature covers, and then any countersignature.
	Histories []game.Digest `json:"histories"`
	Dice      []int         `json:"dice,omitzero"`
}

// A recordingSigner notes each history that it signs.
type recordingSigner struct {
	action.Signer
	histories *[]game.Digest
}

func (r recordingSigner) Sign(m action.Message) (action.Signature, error) {
	*r.histories = append(*r.histories, m.History)
	return r.Signer.Sign(m)
}

func wordsOf[Record any](record Record) (words []arith.Value) {
	arith.Run(func(s arith.Scope) { words = arith.Pack(s, "record", record) })
	return words
}

func hashVectors() (vectors []hashVector) {
	const tag arith.Tag = "example"
	var inputs []arith.Value
	for _, n := range []int{0, 1, -1} {
		inputs = append(inputs, arith.Const(n).Value())
		vectors = append(vectors, hashVector{Tag: tag, Inputs: inputs, Hash: tag.Hash(inputs...)})
	}
	return vectors
}

// recordMatch plays actions between two seats, before a referee if there is a third key.
func recordMatch(t *testing.T, seating game.Seating, parties int, actions ...string) matchVector {
	t.Helper()
	var v matchVector
	var histories []game.Digest
	random := rand.NewChaCha8([32]byte{byte(parties)})
	for i := range parties {
		v.PrivateKeys = append(v.PrivateKeys, must(action.GenerateKey(random)))
		signer := recordingSigner{Signer: v.PrivateKeys[i], histories: &histories}
		if i < seating.Game.Seats {
			seating.Players = append(seating.Players, signer)
		} else {
			seating.Referee = signer
		}
	}
	h := must(game.NewHotseat(t.Context(), seating, random))
	for _, player := range h.Players {
		v.Seeds = append(v.Seeds, player.Seed)
	}
	canonical := jsontext.Value(must(json.Marshal(h.Match.Setup)))
	if err := canonical.Canonicalize(); err != nil {
		t.Fatal(err)
	}
	v.Agreement = h.Match.Agreement
	v.CanonicalSetup = string(canonical)
	v.Match = h.Position.Match()

	for _, text := range actions {
		var typed game.Typed
		if err := json.Unmarshal([]byte(text), &typed); err != nil {
			t.Fatal(err)
		}
		histories = nil
		a := must(h.Position.Parse(typed))
		played := must(h.Play(t.Context(), a))
		v.Steps = append(v.Steps, actionVector{
			State:        played.Before.State(),
			PackedState:  wordsOf(played.Before.State()),
			StateDigest:  played.Before.Digest(),
			Secret:       a.Secret,
			Action:       played.Signed,
			PackedAction: wordsOf(must(game.Encode(seating.Game, played.Signed))),
			Histories:    histories,
			Dice:         played.Event.Dice,
		})
	}
	return v
}

// Other languages sign by these vectors, so any change to them breaks those signers,
// and every match that has been signed.
func TestSigningVectors(t *testing.T) {
	t.Parallel()
	withDice := recordMatch(t, game.Seating{Game: arena.Game, Context: `Café "<open>"`, Options: []byte(`{"pieces": [
		{"id": 1, "seat": 0, "x": 300, "y": 130, "unit": "archer"},
		{"id": 2, "seat": 1, "x": 300, "y": 410, "unit": "ballista"}]}`)}, 3,
		`{"seat": 0, "kind": "move", "piece": 1, "x": 310, "y": 200}`,
		`{"seat": 0, "kind": "ranged", "piece": 1, "target": 2, "end_turn": true}`,
		`{"seat": 1, "kind": "ranged", "piece": 2, "target": 1}`,
		`{"seat": 1, "kind": "pass"}`,
		`{"seat": 0, "kind": "timeout"}`,
	)
	withSecrets := recordMatch(t, game.Seating{Game: wolf.Game}, 2,
		`{"seat": 0, "kind": "hide", "sheep": 5}`,
		`{"seat": 0, "kind": "kill", "sheep": 6}`,
		`{"seat": 1, "kind": "mark", "sheep": 5}`,
		`{"seat": 0, "kind": "answer"}`,
		`{"seat": 1, "kind": "hide", "sheep": 12}`,
		`{"seat": 0, "kind": "resign"}`,
	)
	vectors := signingVectors{Hashes: hashVectors(), Matches: []matchVector{withDice, withSecrets}}
	got := append(must(json.Marshal(vectors, json.Deterministic(true), jsontext.WithIndent("  "))), '\n')
	if *rewriteVectors {
		if err := os.WriteFile(vectorsFile, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(got, must(os.ReadFile(vectorsFile))) {
		t.Errorf("the signed bytes differ from %s", vectorsFile)
		t.Log("If they should, run this test with -rewrite-vectors, and revise docs/signing.md.")
	}
}
