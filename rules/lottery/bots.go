package lottery

import (
	"fmt"
	"math/rand/v2"

	"github.com/turnfold/turnfold/rules"
)

const (
	botBuyers = 48
	// A round of any length has from fewestTickets to twice as many.
	fewestTickets = 200
	// One ticket in this many of such a round is never claimed.
	forgetfulness = 10
)

// choices are what a seat can do by itself. Purchases and claims come from buyers.
func choices(*board, int) []rules.Choice {
	var own []rules.Choice
	for _, kind := range []string{"draw", "tally", "close"} {
		own = append(own, rules.Choice{Action: rules.Action{Kind: kind}})
	}
	return own
}

// Actions returns the length of a round in which so many tickets are sold and claimed. Bots
// that are asked for that length play just such a round.
func Actions(tickets int) int {
	const drawAndClose = 2
	tallies := pageOf(tickets) + 1
	return tickets + tallies + tickets + drawAndClose
}

// A plan is a whole round of the bots, as far as it does not depend on the draw.
type plan struct {
	purchases []rules.Action
	// claims are the numbers of the tickets that are still to be claimed, in order.
	claims []int
}

func bots(random *rand.Rand, actions int) (Options, rules.Bot[board]) {
	if actions == 1 {
		return Options{}, func(*board, int) rules.Action { return rules.Action{Seat: operator, Kind: "resign"} }
	}
	tickets, claims := sizeOfRound(random, actions)
	p := new(plan)
	for range tickets {
		p.purchases = append(p.purchases, randomPurchase(random))
	}
	for _, index := range random.Perm(tickets)[:claims] {
		p.claims = append(p.claims, index+1)
	}
	return Options{}, p.next
}

// sizeOfRound sells the fewest tickets that can fill so many actions, and leaves claims
// outstanding to make the length exact.
func sizeOfRound(random *rand.Rand, actions int) (tickets, claims int) {
	if actions == 0 {
		tickets = fewestTickets + random.IntN(fewestTickets+1)
		return tickets, tickets - tickets/forgetfulness
	}
	for tickets < maxTickets && Actions(tickets) < actions {
		tickets++
	}
	spare := max(0, Actions(tickets)-actions)
	return tickets, max(0, tickets-spare)
}

func randomPurchase(random *rand.Rand) rules.Action {
	digits := make([]int, places)
	for i := range digits {
		digits[i] = 1 + random.IntN(greatestDigit)
	}
	quantity := 1 + random.IntN(1+random.IntN(maxQuantity)) // which is more often small
	return rules.Action{
		Kind:   "buy",
		Params: map[string]int{"quantity": quantity},
		Lists:  map[string][]int{"digits": digits},
		By:     fmt.Sprintf("buyer-%d", 1+random.IntN(botBuyers)),
	}
}

func (p *plan) next(b *board, _ int) rules.Action {
	switch sold := b.Round.Sold.Known(); {
	case b.Round.stage() == Sales && sold < len(p.purchases):
		return p.purchases[sold]
	case b.Round.stage() == Sales:
		return rules.Action{Kind: "draw"}
	case b.Round.stage() == Tallying:
		return rules.Action{Kind: "tally"}
	}
	for len(p.claims) > 0 && b.ticket(p.claims[0]).Claimed.Known() {
		p.claims = p.claims[1:]
	}
	if len(p.claims) == 0 {
		return rules.Action{Kind: "close"}
	}
	number := p.claims[0]
	return rules.Action{Kind: "claim", Params: map[string]int{"ticket": number}, By: p.purchases[number-1].By}
}
