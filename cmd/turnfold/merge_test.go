package main_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
)

// newVersion2User returns a user who works in a copy of testdata/v2, with an empty home. That has the first merged
// proofs, which must never be made again, since every later release has to verify them with keys.json.
//
// They are of examples/skirmish.json. span.json is its first two turns, merged. game.json is that span merged with the
// other turns, such as turn3.json. tournament.json is that game merged with wolf.json, and so has a depth of three.
func newVersion2User(t *testing.T) user {
	u := user{TB: t, dir: t.TempDir(), home: "home"}
	u.check(os.CopyFS(u.dir, os.DirFS("testdata/v2")))
	return u
}

func TestVersion2ProofsStillVerify(t *testing.T) {
	t.Parallel()
	u := newVersion2User(t)
	u.succeeds("verify span.json --level span --keys keys.json", "valid span proof", "first 9 legal actions")
	u.succeeds("verify game.json --keys keys.json", "valid game proof", "after 23 legal actions, seat 0 wins")
	u.succeeds("verify tournament.json --keys keys.json", "of arena", "of wolf", "allows   fold/17", "keys     lift/1")
	if u.exists("home") {
		t.Error("verifying made a home")
	}
}

func (u user) readProof(name string) *aggregator.Proof {
	u.Helper()
	proof, err := aggregator.ReadProof(strings.NewReader(u.read(name)))
	u.check(err)
	return proof
}

func TestAlteredVersion2ProofFails(t *testing.T) {
	t.Parallel()
	u := newVersion2User(t)
	otherProof := u.readProof("game.json").Proofs[0]
	alterations := map[string]func(*aggregator.Proof, *aggregator.Join){
		"another proof": func(p *aggregator.Proof, _ *aggregator.Join) { p.Proofs[0] = otherProof },
		"another winner": func(p *aggregator.Proof, _ *aggregator.Join) {
			*p.Claim.Matches[0].Winner = 1
		},
		"a fold dropped from its keys": func(_ *aggregator.Proof, j *aggregator.Join) { j.Folds = j.Folds[1:] },
		"its matches swapped": func(p *aggregator.Proof, j *aggregator.Join) {
			slices.Reverse(p.Claim.Matches)
			slices.Reverse(j.Tree[:2])
		},
		"a match dropped": func(p *aggregator.Proof, j *aggregator.Join) {
			p.Claim = u.readProof("game.json").Claim
			j.Tree = j.Tree[:1]
		},
	}
	for name, alter := range alterations {
		t.Log(name)
		proof := u.readProof("tournament.json")
		alter(proof, proof.Statements[0].Join)
		u.writeProof("altered.json", proof)
		u.exits(statusRejected, "verify altered.json --keys keys.json --json", `"invalid_proof"`)
	}
}
