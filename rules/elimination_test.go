package rules_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

type tavern struct {
	Left rules.Int `bits:"3"` // how many seats have forfeited
	Lock rules.Bool
}

// brawl has every mechanism that bears on whose move it is, and no rules to hide a fault in them.
var brawl = func() *rules.Game {
	d := bare(rules.Outline{
		Seats: 4, Eliminates: true, Dice: 1,
		Params: []rules.Param{{Name: "target", Bits: 2}},
		Kinds: []rules.Kind{
			{Name: "ready", BeforeTurns: true},
			{Name: "pass", EndsTurn: rules.Always},
			{Name: "roll", Rolls: true},
			{Name: "ask", Params: []string{"target"}},
			{Name: "hit", Params: []string{"target"}},
			{Name: "call"},
			{Name: "vote", Params: []string{"target"}, Sealed: true},
			{Name: "lock"},
		},
	}, func(s rules.Step, b *tavern) {
		target := s.Param("target")
		s.When(s.Is("ask")).Await(target)
		s.When(s.Is("hit")).Eliminate(target)
		s.When(s.Is("call")).AwaitAll()
		s.When(s.Is("vote")).SetScore(target, s.Score(target).Add(rules.Const(1)))
		s.When(s.IsLastReveal()).EndTurn()
		rules.Set(s.When(s.Is("lock")), &b.Lock, b.Lock.Not())
	})
	d.Forfeit = func(s rules.Step, b *tavern) {
		s.When(s.Is("resign")).Require(b.Lock.Not(), "locked", "the door is locked")
		rules.Set(s, &b.Left, b.Left.Add(rules.Const(1)))
	}
	return rules.Define(d)
}()

func TestOthersPlayOn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		actions []string
		awaited int
	}{
		"the turn passes over a seat that is out": {[]string{`0 hit "target": 1`, "0 pass"}, 2},
		"and round the table":                     {[]string{"0 resign", "1 pass", "2 pass", "3 pass"}, 1},
		"a seat's own elimination ends its turn":  {[]string{`0 hit "target": 0`, "1 pass"}, 2},
		"even while another is awaited":           {[]string{`0 ask "target": 2`, `2 hit "target": 0`}, 1},
		"a move passes over a seat that is out":   {[]string{`0 hit "target": 2`, `0 ask "target": 2`}, 3},
		"the others can still prepare":            {[]string{"0 timeout", "1 ready"}, 1},
		"a countersigner can be timed out":        {[]string{"1 timeout", "0 roll"}, 0},
	} {
		p := mustPlayBare(t, brawl, c.actions...).Position
		if p.Outcome().Finished || p.Awaited() != c.awaited {
			t.Errorf("%s: seat %d is awaited, and the outcome is %+v", name, p.Awaited(), p.Outcome())
		}
	}
	expectRefusals(t, brawl, map[string][]string{
		"can leave only at its move": {"1 resign"},
		"only at its move":           {"2 timeout"},
		"that seat is out":           {"0 resign", "1 resign", "0 timeout"},
		"the door is locked":         {"0 lock", "0 resign"},
		"the match has ended":        {"0 resign", "1 resign", "2 resign", "3 pass"},
	})
}

func TestPlacesFollowHowLongASeatLasted(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, brawl, `0 hit "target": 2`, "0 resign", "3 timeout")
	got := h.Position.Outcome()
	want := game.Outcome{
		Finished: true, Winner: new(1), EndedBy: new(game.ByTimeout), Scores: make([]int, 4), Places: []int{3, 1, 4, 2},
	}
	if !got.Equal(want) || viewOf(t, h.Position) != `{"Left":2,"Lock":false}` || !h.Position.IsOut(2) {
		t.Errorf("the outcome is %+v, and the board %s", got, viewOf(t, h.Position))
	}
}

// Whatever seats do, the awaited one is still in and can act, and packs agree with single actions.
func TestAMatchWithEliminationNeverSticks(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, brawl)
	seeds := 12
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		h := mustPlayBare(t, brawl)
		var played []*game.Transition
		for !h.Position.Outcome().Finished {
			seat := h.Position.Awaited()
			a := h.Position.BotAction(seat, h.Players[seat], random)
			if h.Position.IsOut(seat) || a.Kind == action.Resign {
				t.Fatalf("seed %d: seat %d is awaited after %d actions, and cannot act", seed, seat, len(played))
			}
			if random.IntN(12) == 0 {
				a = rules.Action{Seat: seat, Kind: action.Timeout}
			}
			transition, err := h.Play(t.Context(), a)
			if err != nil {
				t.Fatal(err)
			}
			played = append(played, transition)
		}
		kit.CheckPacks(played)
		places := h.Position.Outcome().Places
		if !slices.Equal(slices.Sorted(slices.Values(places)), []int{1, 2, 3, 4}) {
			t.Errorf("seed %d: the places are %v", seed, places)
		}
	}
}

func TestTheKitTriesEliminationAndSeals(t *testing.T) {
	if testing.Short() {
		t.Skip("it solves the circuit a thousand times")
	}
	t.Parallel()
	rulestest.Check(t, brawl, 1, 2, 3)
}

func TestASeatThatIsOutCannotCountersign(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, brawl, `0 hit "target": 1`)
	sent, err := h.Position.Sign(rules.Action{Kind: "roll"}, h.Players[0])
	if err != nil {
		t.Fatal(err)
	}
	for seat, want := range map[int]rules.Code{1: rules.BadSignature, 2: "ok"} {
		rolled, err := h.Position.Countersign(sent, h.Players[seat])
		if err != nil {
			t.Fatal(err)
		}
		if err := rulestest.New(t, brawl).Judge(h.Position, rolled, game.Party{}); rulestest.Code(err) != want {
			t.Errorf("countersigned by seat %d: got %v, want %s", seat, err, want)
		}
	}
}

func TestARoundEndsIfItsLastSeatIsEliminated(t *testing.T) {
	t.Parallel()
	d := bare(rules.Outline{
		Seats: 3, Eliminates: true,
		Params: []rules.Param{{Name: "target", Bits: 2}},
		Kinds:  []rules.Kind{{Name: "shoot", Params: []string{"target"}, Sealed: true}, {Name: "call"}},
	}, func(s rules.Step, _ *card) {
		s.When(s.Is("shoot")).Eliminate(s.Param("target"))
		s.When(s.Is("call").Or(s.IsLastReveal())).AwaitAll()
	})
	h := mustPlayBare(t, rules.Define(d), "0 call", `0 shoot "target": 3`, `1 shoot "target": 2`, `2 shoot "target": 0`)
	if choosing := h.Position.Choosing(); !slices.Equal(choosing, []int{0, 1}) {
		t.Errorf("seats %v are choosing", choosing)
	}
}
