package game_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestPacksAgreeFromEveryStartAndAtEveryLength(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, nim.Game)
	played := kit.Random(1, 8)
	var witnesses []game.Witness
	for first := range played {
		for last := first; last < min(len(played), first+nim.Game.PackSize); last++ {
			kit.CheckPacks(played[first : last+1])
			witnesses = append(witnesses, must(rulestest.PackWitness(played[first:last+1])))
		}
	}
	kit.Pack().Tamper(witnesses...)
}

// forced returns the transitions of signed actions, legal or not.
func forced(p *game.Position, actions ...action.Signed) []*game.Transition {
	var transitions []*game.Transition
	for _, a := range actions {
		t, _ := p.Force(a, game.Party{})
		transitions = append(transitions, t)
		p = t.After
	}
	return transitions
}

func TestPackNeedsEachPartysLastSignature(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles Arena's pack circuit")
	}
	t.Parallel()
	kit := rulestest.New(t, arena.Game)
	start := duel(t, 0).Position
	timeout := rules.Action{Seat: 1, Kind: action.Timeout}
	h := duel(t, 0, pass0, pass1, stay, shoot, pass0, timeout)
	kit.CheckPacks(forced(start, h.Match.Actions...))

	for name, forge := range map[string]func([]action.Signed) []action.Signed{
		"an action after its player's last signature": func(a []action.Signed) []action.Signed {
			return append(a[:2], must(duel(t, 0, pass0, pass1).Position.Sign(stay, h.Players[1])))
		},
		"the earlier signature given again": func(a []action.Signed) []action.Signed {
			a[2].Signature = a[0].Signature
			return a[:3]
		},
		"an earlier action changed": func(a []action.Signed) []action.Signed {
			a[0].Action = stayAndEnd
			return a
		},
		"a roll after the defender's last signature": func(a []action.Signed) []action.Signed {
			a[3].Countersignature.Signature = a[1].Signature
			return a
		},
		"a timeout by a player": func(a []action.Signed) []action.Signed {
			a[5].Signature = a[4].Signature
			return a
		},
		"a timeout over an unsigned action": func(a []action.Signed) []action.Signed {
			a[4].Signature = a[3].Signature
			return a
		},
		"an illegal action": func(a []action.Signed) []action.Signed {
			return append(a[:3], sign(duel(t, 0, pass0, pass1, stay), stay))
		},
	} {
		forged := forge(slices.Clone(h.Match.Actions))
		w, err := rulestest.PackWitness(forced(start, forged...))
		if err == nil || !kit.Pack().Refuses(w) {
			t.Errorf("%s: natively %v", name, err)
		}
	}
}

func TestIdleStepsChangeNothing(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, nim.Game)
	played := kit.Random(1, 8)
	short := must(rulestest.PackWitness(played[:2]))
	long := must(rulestest.PackWitness(played[:3]))

	// The two witnesses have the same layout: each step's advice, and then the signatures'.
	indexOf := func(prefix string) int {
		return slices.IndexFunc(long.Advice, func(a game.Advice) bool { return strings.HasPrefix(a.Name, prefix) })
	}
	third := indexOf("active[2]")
	fourth := indexOf("active[3]")
	signatures := indexOf("last signature")

	if kit.Pack().Proves(game.Witness{From: short.From, To: long.To, Advice: short.Advice}) {
		t.Error("an idle step took a counter")
	}
	for name, advice := range map[string][]game.Advice{
		"an idle step with an action": slices.Concat(
			short.Advice[:third+1], long.Advice[third+1:signatures], short.Advice[signatures:]),
		"an action after an idle step": slices.Concat(
			short.Advice[:fourth], long.Advice[third:fourth], long.Advice[signatures:]),
	} {
		if !kit.Pack().Refuses(game.Witness{From: short.From, Advice: advice}) {
			t.Errorf("the circuit accepts %s", name)
		}
	}
}
