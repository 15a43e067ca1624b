package competition_test

import (
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
)

func describe(finding *competition.Finding) string {
	switch {
	case finding == nil:
		return "an admin decides"
	case finding.Winner == nil:
		return "a draw: " + finding.Reason
	}
	return fmt.Sprintf("%d wins: %s", *finding.Winner, finding.Reason)
}

// expect judges some branches in both orders.
func expect(t *testing.T, want string, branches ...competition.Branch) {
	t.Helper()
	for range 2 {
		if got := describe(competition.Judge(branches)); !strings.HasPrefix(got, want) {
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
			game:  nim.Game,
			files: []string{zeroWins, "0take. 1take 1take"},
			want:  "0 wins: seat 1 signed two different actions as action 2",
		},
		"a loser takes back a resignation": {
			game:  nim.Game,
			files: []string{"0take. 1resign", "0take. 1take 1take"},
			want:  "0 wins: seat 1 signed two",
		},
		"a seat resigns out of turn, and plays on": {
			game:  nim.Game,
			files: []string{"1resign", "0take. 1take 1take"},
			want:  "0 wins: seat 1 resigned as action 1",
		},
		"the opponent has followed both branches": {
			game:  nim.Game,
			files: []string{zeroWins, "0take. 1pass 0take. 1take"},
			want:  "0 wins: seat 1 signed two",
		},
		"a timeout follows the second action": {
			game:  nim.Game,
			files: []string{zeroWins, "0take. 1pass 0timeout"},
			want:  "0 wins: seat 1 signed two",
		},
		"both have signed twice": {
			game:  nim.Game,
			files: []string{zeroWins, "0take. 1take 1take", "0resign"},
			want:  "an admin",
		},
		"two resignations cross": {
			game:  nim.Game,
			files: []string{"0resign", "1resign"},
			want:  "an admin",
		},
		"one winner by two paths": {
			game:  nim.Game,
			files: []string{zeroWins, "0take 0take 0take"},
			want:  "an admin",
		},

		"a timeout on an old file": {
			game:  nim.Game,
			files: []string{zeroWins, "0timeout"},
			want:  "0 wins: the timeout at action 1 falls",
		},
		"a timeout on an old file, against a seat that was not awaited": {
			game:  nim.Game,
			files: []string{"0take. 1pass 0take. 1resign", "0take. 0timeout"},
			want:  "0 wins: the timeout at action 2 falls",
		},
		"the accused plays on alone": {
			game:  nim.Game,
			files: []string{"0take. 1take. 0timeout", zeroWins},
			want:  "1 wins: the timeout at action 3 stands",
		},
		"the accused was not awaited, and answers last": {
			game:  nim.Game,
			files: []string{"0take. 0timeout", zeroWins},
			want:  "an admin",
		},
		"the referee times out both": {
			game:  nim.Game,
			files: []string{"0timeout", "1timeout"},
			want:  "an admin",
		},
		"the accused plays on, and gets a timeout too": {
			game:  nim.Game,
			files: []string{"0timeout", "0take. 1timeout"},
			want:  "an admin",
		},
		"a decoy from the accuser hides nothing": {
			game:  nim.Game,
			files: []string{"0timeout", "1resign", zeroWins},
			want:  "0 wins",
		},

		"the accuser countersigned the answer": {
			game:  arena.Game,
			files: []string{"0timeout", "0ranged. 1timeout"},
			want:  "0 wins: the timeout at action 1 falls",
		},
		"the accused countersigns too late": {
			game:  arena.Game,
			files: []string{"1timeout", "0ranged. 1pass"},
			want:  "0 wins: the timeout at action 1 stands",
		},
		"the accuser went on after the countersignature": {
			game:  arena.Game,
			files: []string{"1timeout", "0ranged 0pass 1pass"},
			want:  "1 wins: the timeout at action 1 falls",
		},
		"an attacker rolls again, and both are countersigned": {
			game:  arena.Game,
			files: []string{"0ranged 0resign", "0melee 1timeout"},
			want:  "1 wins: seat 0 signed two",
		},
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

// An honest seat signs one branch alone, so no order or choice of its opponent's forks can defeat it.
func TestAnHonestSeatNeverLosesToAFork(t *testing.T) {
	start := seat(nim.Game)
	honest := branchOf(play(start, "0take. 1take. 0take"))
	var forks []competition.Branch
	for _, words := range []string{"0take. 1take 1take", "0take. 1take 1grab", "0take. 1grab 1grab", "0take. 1resign"} {
		forks = append(forks, branchOf(play(start, words)))
	}
	for seed := range uint64(50) {
		random := mathrand.New(mathrand.NewPCG(seed, 0))
		// The first fork is always there, so that the branches have different winners.
		branches := []competition.Branch{honest, forks[0]}
		for _, i := range random.Perm(len(forks))[:random.IntN(len(forks))] {
			branches = append(branches, forks[i])
		}
		random.Shuffle(len(branches), func(i, j int) { branches[i], branches[j] = branches[j], branches[i] })
		expect(t, "0 wins: seat 1 signed two", branches...)
	}
}

func TestAnUnfinishedFileIsNoBranch(t *testing.T) {
	unfinished := play(seat(nim.Game), "0take")
	if _, err := competition.Replay(&unfinished.Match, games, nil); !errors.Is(err, competition.ErrUnfinished) {
		t.Errorf("got %v", err)
	}
}
