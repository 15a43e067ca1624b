package main_test

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
)

// duel is the setup of an Arena match with one piece on each side.
const duel = `{"pieces": [
	{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "archer"}, {"id": 2, "seat": 1, "x": 9, "y": 9, "unit": "hero"}]}`

// These are actions as a script gives them.
const (
	redPasses   = `{"seat": 0, "kind": "pass"}`
	blueResigns = `{"seat": 1, "kind": "resign"}`
)

// playDuel writes a match between red and blue, and makes those players if the home lacks them.
func (u user) playDuel(file, context string, actions ...string) {
	u.Helper()
	const script = `{"game": "arena", "context": %q, "players": ["red", "blue"], "setup": %s, "actions": [%s]}`
	u.write("script.json", fmt.Sprintf(script, context, duel, strings.Join(actions, ", ")))
	u.succeeds("play script.json -o " + file)
}

// writeRoster lists the home's players in roster.csv.
func (u user) writeRoster() {
	u.Helper()
	players := u.succeeds("player list")
	u.write("roster.csv", strings.ReplaceAll(players, "  ", ","))
}

// cupContext asks the home's running server for the context of the competition named cup.
func (u user) cupContext() string {
	u.Helper()
	cup := decodeJSON[competition.Competition](u, u.succeeds("competition show cup --json"))
	return cup.Context
}

// openCup creates the competition named cup on the home's running server. It returns the
// proofs of some matches that can count in it, and submits none.
func (u user) openCup(matches int) []*aggregator.Proof {
	u.Helper()
	u.playDuel("match.json", "", blueResigns) // This makes the players.
	u.writeRoster()
	u.write("duel.json", duel)
	u.succeeds("competition create cup --roster roster.csv --no-referee --setup duel.json")
	context := u.cupContext()

	prover := u.withNewHome() // The server has locked the store of the user's own home.
	var proofs []*aggregator.Proof
	for range matches {
		// The proof of a match's only action is a game proof, and is quick to make as it needs no fold.
		u.playDuel("match.json", context, blueResigns)
		prover.succeeds("prove match.json --action 1 -o proof.json")
		proof, err := aggregator.ReadProof(strings.NewReader(u.read("proof.json")))
		u.check(err)
		proofs = append(proofs, proof)
	}
	return proofs
}
