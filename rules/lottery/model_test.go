package lottery

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/rules"
)

// modelPayouts is the rule book again, in plain integers that cannot overflow.
func modelPayouts(purchases []rules.Action, draw [6]int) []int {
	points := []int64{0, 90, 324, 2187, 26244, 590490, 31886460}
	var bank, total int64
	var ticketScores []int64
	var payouts []int
	for _, a := range purchases {
		right := 0
		for i, digit := range a.Lists["digits"] {
			if digit == draw[i] {
				right++
			}
		}
		quantity := int64(a.Params["quantity"])
		ticketScores = append(ticketScores, quantity*points[right])
		total += quantity * points[right]
		bank += 10 * quantity
		payouts = append(payouts, int(10*quantity))
	}
	if total == 0 {
		return payouts
	}
	for i, score := range ticketScores {
		share := new(big.Int).Mul(big.NewInt(bank-3*bank/100), big.NewInt(score))
		payouts[i] = int(share.Div(share, big.NewInt(total)).Int64())
	}
	return payouts
}

// checkPayouts compares the model with the view of a settled round, and with what each claim paid.
func checkPayouts(t *testing.T, played []*game.Transition) {
	t.Helper()
	v := viewAt(t, played[len(played)-1].After)
	var purchases []rules.Action
	for _, each := range played[:v.Sold] {
		purchases = append(purchases, each.Signed.Action)
	}
	want := modelPayouts(purchases, *v.Draw)
	for i, ticket := range v.Tickets {
		if *ticket.Payout != want[i] {
			t.Errorf("ticket %d pays %d, not %d", i+1, *ticket.Payout, want[i])
		}
	}
	paid := 0
	for _, each := range played {
		if each.Event.Kind == "claim" {
			paid += want[each.Event.Params["ticket"]-1]
		}
	}
	if v.Paid != paid || v.Paid+*v.Commission > v.Bank {
		t.Errorf("claims took %d of %d, and not %d", v.Paid, v.Bank, paid)
	}
}

// foreseeDraw returns the digits that a draw after so many purchases will give. The hotseat
// has both seats' secrets, and the roll depends on no ticket.
func (r *trial) foreseeDraw(tickets int) [places]int {
	r.t.Helper()
	rehearsal := *r.Hotseat
	rehearsal.OnAction = nil
	for _, a := range append(slices.Repeat([]rules.Action{anyPurchase("ada")}, tickets), drawing) {
		_, err := rehearsal.Play(r.t.Context(), a)
		check(r.t, err)
	}
	return *viewAt(r.t, rehearsal.Position).Draw
}

func TestEveryScoreIsPaidAsTheModelSays(t *testing.T) {
	t.Parallel()
	circuittest.SkipIfShort(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, rights := range [][]int{{0, 1, 2, 3, 4, 5, 6}, {1, 2, 2}, {6}, {0, 0}} {
		r := newTrial(t, shortPacks)
		draw := r.foreseeDraw(len(rights))
		for _, right := range rights {
			digits := draw
			for _, place := range random.Perm(places)[right:] {
				digits[place] = 1 + digits[place]%greatestDigit
			}
			r.play(buying("ada", 1+random.IntN(maxQuantity), digits[:]...))
		}
		r.play(drawing)
		for r.view().Stage == Tallying {
			r.play(tallying)
		}
		for i := range rights {
			r.play(claiming("ada", i+1))
		}
		if got := *r.view().Draw; got != draw {
			t.Fatalf("the draw is %v, not %v", got, draw)
		}
		checkPayouts(t, r.played)
	}
}

func simulate(t testing.TB, seed int64, actions int) (*game.Hotseat, []*game.Transition) {
	t.Helper()
	var played []*game.Transition
	simulation := game.Simulation{Game: Game, Seed: seed, Actions: actions}
	h, err := simulation.Play(t.Context(), func(each *game.Transition) error {
		played = append(played, each)
		return nil
	})
	check(t, err)
	return h, played
}

func TestBotsBuyHundredsOfTickets(t *testing.T) {
	t.Parallel()
	circuittest.SkipIfShort(t)
	h, played := simulate(t, 1, 0)
	checkPayouts(t, played)
	v := viewAt(t, h.Position)
	owners := map[string]bool{}
	for _, ticket := range v.Tickets {
		owners[ticket.Owner.String()] = true
	}
	if v.Sold < 200 || len(owners) < 24 {
		t.Errorf("%d buyers have %d tickets", len(owners), v.Sold)
	}
}

func TestBotsPlayAsLongAsTheyAreAsked(t *testing.T) {
	t.Parallel()
	drawn := map[int]bool{}
	for _, actions := range []int{1, 2, 4, 5, 6, 7, 8, 11, 12, 13, 14} {
		h, played := simulate(t, int64(actions), actions)
		if len(played) != actions {
			t.Errorf("got %d actions, want %d", len(played), actions)
		}
		if draw := viewAt(t, h.Position).Draw; draw != nil {
			for _, digit := range draw {
				drawn[digit] = true
			}
		}
	}
	if len(drawn) != greatestDigit || drawn[0] || drawn[greatestDigit+1] {
		t.Errorf("the digits drawn are %v", drawn)
	}
	for _, tickets := range []int{100, 1000, maxTickets} {
		if sold, claims := sizeOfRound(nil, Actions(tickets)); sold != tickets || claims != tickets {
			t.Errorf("a round of %d has %d tickets and %d claims", tickets, sold, claims)
		}
	}
}

func BenchmarkReplay(b *testing.B) {
	h, _ := simulate(b, 1, Actions(1000))
	for b.Loop() {
		_, err := h.Match.Replay(game.Games{Game}, nil, nil)
		check(b, err)
	}
}
