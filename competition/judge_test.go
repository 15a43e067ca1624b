package competition_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
)

var games = game.Games{nim.Game, arena.Game}

// Both pieces live through the two turns of this duel, whatever the dice.
const duel = `{"max_turns": 2, "pieces": [
	{"id": 0, "seat": 0, "x": 0, "y": 0, "unit": "archer"}, {"id": 1, "seat": 1, "x": 9, "y": 9, "unit": "hero"}]}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seat(g *rules.Game) *game.Hotseat {
	newKey := func() action.Signer { return must(action.GenerateKey(rand.Reader)) }
	options := map[*rules.Game]string{nim.Game: `{"heap": 3}`, arena.Game: duel}[g]
	return must(game.NewHotseat(context.Background(), game.Seating{
		Game: g, Options: jsontext.Value(options), Players: []action.Signer{newKey(), newKey()}, Referee: newKey(),
	}, rand.Reader))
}

// play returns a continuation of a match. Each word is a seat and then a kind, as in
// "0take", and a final dot ends the turn.
func play(from *game.Hotseat, words string) *game.Hotseat {
	h := *from
	h.Match.Actions = slices.Clone(h.Match.Actions)
	for word := range strings.FieldsSeq(words) {
		a := action.Action{Seat: int(word[0] - '0')}
		a.Kind, a.EndTurn = strings.CutSuffix(word[1:], ".")
		if a.Kind == "ranged" || a.Kind == "melee" {
			a.Params = map[string]int{"piece": a.Seat, "target": 1 - a.Seat}
		}
		must(h.Play(context.Background(), a))
	}
	return &h
}

func branchOf(h *game.Hotseat) competition.Branch {
	return must(competition.Replay(&h.Match, games, nil))
}

func expect(t *testing.T, want string, branches ...competition.Branch) {
	t.Helper()
	for range 2 {
		got := "an admin decides"
		if finding := competition.Judge(branches); finding != nil && finding.Winner == nil {
			got = "a draw: " + finding.Reason
		} else if finding != nil {
			got = fmt.Sprintf("%d wins: %s", *finding.Winner, finding.Reason)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		slices.Reverse(branches)
	}
}

func TestJudge(t *testing.T) {
	// In nim with three counters, whoever takes the third wins.
	const zeroWins = "0take. 1take. 0take"
	for name, c := range map[string]struct {
		game  *rules.Game
		files []string
		want  string
	}{
		"a loser takes back a move": {
			nim.Game, []string{zeroWins, "0take. 1take 1take"}, "0 wins: seat 1 signed two different actions as action 2"},
		"a loser takes back a resignation": {
			nim.Game, []string{"0take. 1resign", "0take. 1take 1take"}, "0 wins: seat 1 signed two"},
		"a seat resigns out of turn, and plays on": {
			nim.Game, []string{"1resign", "0take. 1take 1take"}, "0 wins: seat 1 resigned as action 1"},
		"the opponent has followed both branches": {
			nim.Game, []string{zeroWins, "0take. 1pass 0take. 1take"}, "0 wins: seat 1 signed two"},
		"a timeout follows the second action": {
			nim.Game, []string{zeroWins, "0take. 1pass 0timeout"}, "0 wins: seat 1 signed two"},
		"both have signed twice": {
			nim.Game, []string{zeroWins, "0take. 1take 1take", "0resign"}, "an admin"},
		"two resignations cross": {
			nim.Game, []string{"0resign", "1resign"}, "an admin"},
		"one winner by two paths": {
			nim.Game, []string{zeroWins, "0take 0take 0take"}, "an admin"},

		"a timeout on an old file": {
			nim.Game, []string{zeroWins, "0timeout"}, "0 wins: the timeout at action 1 falls"},
		"a timeout on an old file, against a seat that was not awaited": {
			nim.Game, []string{"0take. 1pass 0take. 1resign", "0take. 0timeout"}, "0 wins: the timeout at action 2 falls"},
		"the accused plays on alone": {
			nim.Game, []string{"0take. 1take. 0timeout", zeroWins}, "1 wins: the timeout at action 3 stands"},
		"the accused was not awaited, and answers last": {
			nim.Game, []string{"0take. 0timeout", zeroWins}, "an admin"},
		"the referee times out both": {
			nim.Game, []string{"0timeout", "1timeout"}, "an admin"},
		"the accused plays on, and gets a timeout too": {
			nim.Game, []string{"0timeout", "0take. 1timeout"}, "an admin"},
		"a decoy from the accuser hides nothing": {
			nim.Game, []string{"0timeout", "1resign", zeroWins}, "0 wins"},

		"the accuser countersigned the answer": {
			arena.Game, []string{"0timeout", "0ranged. 1timeout"}, "0 wins: the timeout at action 1 falls"},
		"the accused countersigns too late": {
			arena.Game, []string{"1timeout", "0ranged. 1pass"}, "0 wins: the timeout at action 1 stands"},
		"the accuser went on after the countersignature": {
			arena.Game, []string{"1timeout", "0ranged 0pass 1pass"}, "1 wins: the timeout at action 1 falls"},
		"an attacker rolls again, and both are countersigned": {
			arena.Game, []string{"0ranged 0resign", "0melee 1timeout"}, "1 wins: seat 0 signed two"},
	} {
		t.Run(name, func(t *testing.T) {
			start := seat(c.game)
			var branches []competition.Branch
			for _, words := range c.files {
				branches = append(branches, branchOf(play(start, words)))
			}
			expect(t, c.want, branches...)
		})
	}
}

// A countersigner chooses their next commitment, so can make two actions of one attack.
func TestASecondCountersignatureIsNotTheAttackersFault(t *testing.T) {
	start := seat(arena.Game)
	honest := play(start, "0ranged")
	forked := honest.Match.Actions[0]
	forked.Countersignature.Reveal.Next = start.Position.Digest()
	unsigned, _ := start.Position.Force(forked, game.Party{})
	message := action.Message{State: start.Position.Digest(), History: unsigned.After.State().History.Element()}
	forked.Countersignature.Signature = must(start.Players[1].Sign(message))

	other := *start
	other.Match.Actions = []action.Signed{forked}
	other.Position = must(start.Position.Apply(forked)).After
	expect(t, "0 wins: seat 1 countersigned action 1 in two ways",
		branchOf(play(honest, "1resign")), branchOf(play(&other, "0timeout")))
}

func TestAnUnfinishedFileIsNoBranch(t *testing.T) {
	if _, err := competition.Replay(&play(seat(nim.Game), "0take").Match, games, nil); !errors.Is(err, competition.ErrUnfinished) {
		t.Errorf("got %v", err)
	}
}
