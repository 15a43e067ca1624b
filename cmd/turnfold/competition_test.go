package main_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

// One match has two endings. In the true one, red passes and blue resigns. In the stolen one,
// blue has the referee time red out on a copy with no actions. Blue submits first.
func TestDisputeFromTheCommandLine(t *testing.T) {
	skipIfShort(t, "it makes a fold")
	t.Parallel()
	u := newUser(t)
	red := newSigner(t)
	blue := newSigner(t)
	referee := newSigner(t)
	u.write("roster.csv", fmt.Sprintf("name,key\nred,%s\nblue,%s\n", red.Public(), blue.Public()))
	u.write("duel.json", duel)
	u.serve()
	u.succeeds("competition create cup --roster roster.csv --setup duel.json --referee " + referee.Public().String())

	seating := game.Seating{
		Game:    arena.Game,
		Options: jsontext.Value(duel),
		Context: u.cupContext(),
		Players: []action.Signer{red, blue},
		Referee: referee,
	}
	start, err := game.NewHotseat(t.Context(), seating, rand.Reader)
	check(t, err)
	u.writeEnding("true.json", *start, []action.Action{{Seat: 0, Kind: "pass"}, {Seat: 1, Kind: action.Resign}})
	u.writeEnding("stolen.json", *start, []action.Action{{Seat: 0, Kind: action.Timeout}})
	match := start.Position.Match().String()

	// The second ending suspends the match.
	u.withNewHome().succeeds("prove stolen.json --action 1 -o stolen-proof.json")
	u.succeeds("submit stolen-proof.json", "now counts")
	u.exits(statusRejected, "submit true.json -o true-proof.json --keyset local",
		"handed in", "neither counts until a ruling")
	u.succeeds("competition matches cup", "suspended")
	u.succeeds("competition standings cup", "until a ruling:\n  "+match)
	u.succeeds("competition audit cup", "proofs of 0 matches", "until a ruling:\n  "+match)
	u.succeeds("tournament standings true-proof.json stolen-proof.json", "RANK", "Disputed, and not counted:\n  "+match)

	// With the actions of both endings, the server can rule by itself.
	u.exits(statusRejected, "submit stolen.json --keyset local", "the timeout at action 1 falls")
	u.succeeds("submit true-proof.json", "already counts")
	u.succeeds("competition audit cup", "proofs of 1 match", "The server ruled that seat 0 wins")

	// An admin can void the match, or rule otherwise with a reason.
	matchPrefix := match[:8]
	u.succeeds("competition void cup "+matchPrefix, "is void")
	u.succeeds("competition unvoid cup "+matchPrefix, "counts")
	uphold := "competition uphold cup " + match
	u.exits(statusBadInput, uphold+" --winner blue", "--reason")
	u.exits(statusBadInput, uphold+" --winner blue --draw --reason both", "either")
	u.succeeds(uphold+" --winner blue --reason witnessed", "seat 1 wins: witnessed")
	u.succeeds(uphold+" --draw --reason agreed", "a draw: agreed")

	// Blue leaves the roster, and the audit's folder still gives the server's table.
	u.write("roster.csv", fmt.Sprintf("name,key\nred,%s\n", red.Public()))
	u.succeeds("competition update cup --roster roster.csv")
	u.succeeds("competition matches cup", "red v blue")
	u.succeeds("competition audit cup -o cup", "The admin ruled")
	blueHasOneDraw := fmt.Sprintf("blue,%s,1,0,1,0", blue.Public())
	u.succeeds("tournament standings cup/proofs --roster cup/roster.csv --counted cup/counted.json --format csv",
		blueHasOneDraw)
}

func newSigner(t *testing.T) action.Signer {
	t.Helper()
	key, err := action.GenerateKey(rand.Reader)
	check(t, err)
	return key
}

// writeEnding plays actions on a copy of a match, and writes the result.
func (u user) writeEnding(file string, hotseat game.Hotseat, actions []action.Action) {
	u.Helper()
	for _, a := range actions {
		_, err := hotseat.Play(u.Context(), a)
		u.check(err)
	}
	contents, err := hotseat.Match.Marshal()
	u.check(err)
	u.write(file, string(contents))
}

func TestMatchNewTakesACompetitionsTerms(t *testing.T) {
	skipIfShort(t, "it needs the keys of fold/17")
	t.Parallel()
	operator := newUser(t)
	player := operator.withHome("player")
	player.succeeds("player new red")
	player.succeeds("player new blue")
	player.writeRoster()
	umpireKey := strings.Fields(player.succeeds("player new umpire"))[0]
	server := operator.serve()
	operator.succeeds("competition create cup --roster roster.csv --referee " + umpireKey)
	newMatch := "match new --to " + server.url
	offer := newMatch + " --as red"

	// The offer has the competition's context, its referee and its pinned setup, which is the default one.
	player.succeeds(offer + " --competition cup -o match.json")
	match, err := game.ReadMatch(strings.NewReader(player.read("match.json")))
	check(t, err)
	setup := match.Setup
	hasDefaultArmies := strings.Contains(string(setup.Options), "heavy_cavalry")
	if setup.Context != operator.cupContext() || setup.Referee.String() != umpireKey || !hasDefaultArmies {
		t.Errorf("the setup is %+v", setup)
	}

	// An offer that could not count is refused.
	player.write("duel.json", duel)
	player.exits(statusRejected, offer+" --competition cup --setup duel.json -o other.json", "not one that cup pins")
	player.exits(statusRejected, newMatch+" --as umpire --competition cup -o other.json", "not on the roster")
	player.exits(statusBadInput, offer+" --competition cpu -o other.json", "no competition")
	player.exits(statusBadInput, offer+" --competition cup --context mine -o other.json", "leave out --context")
	player.exits(statusBadInput, offer+" -o other.json", "--competition")

	// A game with secrets is played with the server's keys, and the offer says which key set has them.
	operator.succeeds("competition create hunt --game wolf --roster roster.csv --no-referee")
	const advice = "give --keyset"
	out := player.succeeds(offer+" --competition hunt -o hunt.json", advice)
	_, afterAdvice, _ := strings.Cut(out, advice)
	keySet := strings.Fields(afterAdvice)[0]
	player.succeeds("match join hunt.json --as blue --keyset " + keySet)
	player.succeeds("match act hunt.json --as red hide sheep=5 --keyset " + keySet)
}
