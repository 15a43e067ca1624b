package main_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

// Red wins. Blue has the referee time red out on a copy with no actions, and submits first.
func TestDisputeFromTheCommandLine(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	var parties []action.Signer
	for range 3 {
		key, err := action.GenerateKey(rand.Reader)
		d.check(err)
		parties = append(parties, key)
	}
	d.write("roster.csv", fmt.Sprintf("name,key\nred,%s\nblue,%s\n", parties[0].Public(), parties[1].Public()))
	d.write("duel.json", duel)
	d.serve()
	d.expect(0, fmt.Sprint("competition create cup --roster roster.csv --setup duel.json --referee ", parties[2].Public()))
	start, err := game.NewHotseat(t.Context(), game.Seating{
		Game: arena.Game, Options: jsontext.Value(duel), Context: d.cupContext(), Players: parties[:2], Referee: parties[2],
	}, rand.Reader)
	d.check(err)
	for name, actions := range map[string][]action.Action{
		"true.json":   {{Seat: 0, Kind: "pass"}, {Seat: 1, Kind: action.Resign}},
		"stolen.json": {{Seat: 0, Kind: action.Timeout}},
	} {
		h := *start
		for _, a := range actions {
			_, err := h.Play(t.Context(), a)
			d.check(err)
		}
		file, err := h.Match.Marshal()
		d.check(err)
		d.write(name, string(file))
	}
	match := start.Position.Match().String()

	prover := newDesk(t)
	prover.dir = d.dir
	prover.expect(0, "prove stolen.json --action 1 -o stolen-proof.json")
	d.expect(0, "submit stolen-proof.json", "now counts")
	d.expect(1, "submit true.json -o true-proof.json --keyset local", "handed in", "neither counts until a ruling")
	d.expect(0, "competition matches cup", "suspended")
	d.expect(0, "competition standings cup", "until a ruling:\n  "+match)
	d.expect(0, "competition audit cup", "proofs of 0 matches", "until a ruling:\n  "+match)
	d.expect(0, "tournament standings true-proof.json stolen-proof.json", "RANK", "Disputed, and not counted:\n  "+match)

	d.expect(1, "submit stolen.json --keyset local", "the timeout at action 1 falls")
	d.expect(0, "submit true-proof.json", "already counts")
	d.expect(0, "competition audit cup", "proofs of 1 match", "The server ruled that seat 0 wins")

	d.expect(0, "competition void cup "+match[:8], "is void")
	d.expect(0, "competition unvoid cup "+match[:8], "counts")
	d.expect(2, "competition uphold cup "+match+" --winner blue", "--reason")
	d.expect(2, "competition uphold cup "+match+" --winner blue --draw --reason both", "either")
	d.expect(0, "competition uphold cup "+match+" --winner blue --reason witnessed", "seat 1 wins: witnessed")
	d.expect(0, "competition uphold cup "+match+" --draw --reason agreed", "a draw: agreed")

	// Blue leaves, and the audit's folder still gives the server's table.
	d.write("roster.csv", fmt.Sprintf("name,key\nred,%s\n", parties[0].Public()))
	d.expect(0, "competition update cup --roster roster.csv")
	d.expect(0, "competition matches cup", "red v blue")
	d.expect(0, "competition audit cup -o cup", "The admin ruled")
	d.expect(0, "tournament standings cup/proofs --roster cup/roster.csv --counted cup/counted.json --format csv",
		fmt.Sprintf("blue,%s,1,0,1,0", parties[1].Public()))
}

func TestMatchNewTakesACompetitionsTerms(t *testing.T) {
	t.Parallel()
	operator := newDesk(t)
	player := desk{t, operator.dir, "player"}
	player.expect(0, "player new red")
	player.expect(0, "player new blue")
	player.writeRoster()
	umpire := strings.Fields(player.expect(0, "player new umpire"))[0]
	_, url := operator.serve()
	offer := "match new --to " + url + " --as red"
	operator.expect(0, "competition create cup --roster roster.csv --referee "+umpire)

	player.expect(0, offer+" --competition cup -o match.json")
	m, err := game.ReadMatch(bytes.NewReader(player.read("match.json")))
	player.check(err)
	if s := m.Setup; s.Context != operator.cupContext() || s.Referee.String() != umpire ||
		!strings.Contains(string(s.Options), "heavy_cavalry") {
		t.Errorf("the setup is %+v", s)
	}
	player.write("duel.json", duel)
	player.expect(1, offer+" --competition cup --setup duel.json -o other.json", "not one that cup pins")
	player.expect(1, "match new --to "+url+" --as umpire --competition cup -o other.json", "not on the roster")
	player.expect(2, offer+" --competition cpu -o other.json", "no competition")
	player.expect(2, offer+" --competition cup --context mine -o other.json", "leave out --context")
	player.expect(2, offer+" -o other.json", "--competition")

	operator.expect(0, "competition create hunt --game wolf --roster roster.csv --no-referee")
	_, advice, _ := strings.Cut(player.expect(0, offer+" --competition hunt -o hunt.json", "give --keyset"), "give ")
	keyset := " --keyset " + strings.Fields(advice)[1]
	player.expect(0, "match join hunt.json --as blue"+keyset)
	player.expect(0, "match act hunt.json --as red hide sheep=5"+keyset)
}
