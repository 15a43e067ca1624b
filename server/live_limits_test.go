package server

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/internal/lobby"
)

func (g *guest) expectEndedByTimeout(seat int) {
	g.Helper()
	stage := g.catchUp().Stage
	actions := g.live.Table().Match.Actions
	if last := actions[len(actions)-1]; stage != wire.Proving || last.Kind != action.Timeout || last.Seat != seat {
		g.Errorf("the match is %s after %+v, want a timeout of seat %d", stage, last.Action, seat)
	}
}

func TestASeatCannotCancelAMatchByMakingItLong(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved)
	s.relay.MaxActions = 2
	p := s.begin("Ada", "Bo")
	p[0].act(typedMove)
	p[1].expectEndedByTimeout(0)

	// Here each seat has made half of the actions.
	p = s.begin("Cy", "Di")
	p[0].act(`{"kind": "pass"}`)
	p[1].act(`{"kind": "move", "piece": 2, "x": 300, "y": 400}`)
	if stage := p[0].catchUp().Stage; stage != wire.Cancelled {
		t.Errorf("the match is %s", stage)
	}
}

func TestASoloRunThatIsTooLongEndsAsItStands(t *testing.T) {
	skipIfShort(t)
	s := startLeague(t, leagueTerms(endlessDice.Name), unproved)
	s.relay.MaxActions = 4
	ada := s.begin("Ada")[0]
	for range s.relay.MaxActions - 1 {
		ada.act(typedRoll)
	}
	ada.expectEndedByTimeout(0)
}

// A refusal of the second event would tell that the roll ends the match, and leave the player free to take it back.
func TestASoloRollCannotBeTriedOut(t *testing.T) {
	skipIfShort(t)
	s := startLeague(t, leagueTerms(soloDice.Name), unproved)
	ada := s.begin("Ada")[0]
	roll := ada.sign(typedRoll)[0]
	next := *roll.Pending
	next.Nonce++
	s.expectRefusal(ada.post(roll, wire.Event{Action: &next}), httpapi.CodeOutOfOrder)
	if spent := must(s.board.Player(league, ada.key())).Attempts; spent != 0 {
		t.Errorf("a post that was refused spent %d attempts", spent)
	}
	check(ada.post(roll))
	check(ada.post(roll, roll))
}

// runLobby pairs in a lobby of the test's own, until the test ends.
func runLobby(t *testing.T, l *lobby.Lobby) {
	var running sync.WaitGroup
	running.Go(func() { l.Run(t.Context()) })
	t.Cleanup(running.Wait)
}

func TestAPairInSeveralQueuesKeepsToItsLimit(t *testing.T) {
	terms := leagueTerms("arena")
	terms.MaxPerPair = 1
	s := startLeague(t, terms, unproved)
	ada := s.signUp("Ada")
	bo := s.signUp("Bo")
	idle := lobby.New(liveGames, s.board, s.relay)
	var tickets []string
	for _, invitation := range []string{"", "one", "two"} {
		must(idle.Enter(s.league(), ada.key(), invitation, lobby.Client{}))
		tickets = append(tickets, must(idle.Enter(s.league(), bo.key(), invitation, lobby.Client{})).Ticket.ID)
	}
	runLobby(t, idle)

	// All three queues are looked at in the first round. To leave one waits for any table that is on its way.
	waiting, stopWaiting := context.WithCancel(t.Context())
	defer stopWaiting()
	var waiters sync.WaitGroup
	for _, id := range tickets {
		waiters.Go(func() {
			must(idle.Await(waiting, id))
			stopWaiting()
		})
	}
	waiters.Wait()
	for _, id := range tickets {
		must(idle.Leave(id))
	}
	if tables := s.relay.List(league, nil); len(tables) != 1 {
		t.Errorf("the pair has %d tables", len(tables))
	}
}

func TestOneClientCannotTakeEveryTable(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved, func(c *Config) {
		c.Rate = 1000
		c.SignupRate = 1000
		c.MaxLive = leastSeatsOfClient
	})
	var last party
	for i := range leastSeatsOfClient / 2 {
		last = pair("", s.signUp(fmt.Sprint("Ada ", i)), s.signUp(fmt.Sprint("Bo ", i)))
	}
	cy := s.signUp("Cy")
	s.expectRefusal(cy.find(t.Context(), ""), httpapi.CodeTooManyTables)
	elsewhere := lobby.Client{Address: netip.IPv6Loopback(), MaxSeats: s.seatsOfClient()}
	must(s.lobby.Enter(s.league(), s.signUp("Di").key(), "private", elsewhere))

	last[0].runOutClock()
	if _, got := cy.enter(""); got.status != 200 {
		t.Errorf("once a table has closed, the answer is %+v", got)
	}
}
