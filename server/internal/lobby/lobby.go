// Package lobby pairs the players who want a match, and has the relay offer them one.
//
// [Lobby.Enter] gives a player a ticket, [Lobby.Await] waits on it, and [Lobby.Run] does the pairing. Each competition
// has a public queue, and a private one for each invitation. Queues are only in memory, since a player who waits is
// connected, and enters again after a restart.
package lobby

import (
	"context"
	"crypto/rand"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/internal/leaderboard"
	"github.com/turnfold/turnfold/server/internal/relay"
)

const (
	maxTickets = 10_000
	// maxQueuesOfPlayer is how many queues of one competition a player may wait in.
	maxQueuesOfPlayer = 4
)

// A Lobby is all of a server's queues. It is safe for concurrent use.
type Lobby struct {
	games game.Games
	board *leaderboard.Board
	relay *relay.Relay
	// entered wakes Run.
	entered chan struct{}

	// mu guards these maps and every ticket in them. It is never held across a write to the store.
	mu      sync.Mutex
	tickets map[string]*ticket // by ID
	// queues and byEntrant have the tickets that are not settled, oldest first.
	queues    map[queueName][]*ticket
	byEntrant map[entrant][]*ticket
	// byClient has the tickets that are in a queue, or whose tables are open.
	byClient map[netip.Addr][]*ticket
}

// A queueName has no invitation if the queue is public.
type queueName struct{ competition, invitation string }

// An entrant is a player in one competition.
type entrant struct {
	competition string
	key         action.PublicKey
}

// New returns a lobby in which nobody waits.
func New(games game.Games, board *leaderboard.Board, relay *relay.Relay) *Lobby {
	return &Lobby{
		games:     games,
		board:     board,
		relay:     relay,
		entered:   make(chan struct{}, 1),
		tickets:   map[string]*ticket{},
		queues:    map[queueName][]*ticket{},
		byEntrant: map[entrant][]*ticket{},
		byClient:  map[netip.Addr][]*ticket{},
	}
}

// Enter puts a player in a queue, or returns the ticket that they have in it. The ticket has a table at once in a
// solo game, and if a table is still waiting for the player.
func (l *Lobby) Enter(
	c competition.Competition, player action.PublicKey, invitation string, from Client,
) (Status, error) {
	g, err := l.games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return Status{}, err
	}
	enrolled, err := l.board.Entrant(c.ID, player)
	if err != nil {
		return Status{}, err
	}
	rating, err := l.board.Rating(c.ID, player)
	if err != nil {
		return Status{}, err
	}
	t := &ticket{
		id:      rand.Text(),
		entrant: entrant{c.ID, player},
		queue:   queueName{c.ID, invitation},
		name:    enrolled.Name,
		rating:  float64(rating),
		entered: time.Now(),
		seen:    time.Now(),
		settled: make(chan struct{}),
	}
	t, isNew, err := l.admit(c, t, g.Seats, from)
	if err != nil {
		return Status{}, err
	}
	if isNew && g.Seats == 1 {
		l.seat(c, []*ticket{t})
	}
	l.wake()
	return l.status(t)
}

// admit files a ticket, unless the player has one in that queue. A solo player's is filed as being seated.
func (l *Lobby) admit(
	c competition.Competition, t *ticket, seats int, from Client,
) (admitted *ticket, isNew bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.byEntrant[t.entrant]
	if i := slices.IndexFunc(own, func(other *ticket) bool { return other.queue == t.queue }); i >= 0 {
		own[i].markPresent()
		return own[i], false, nil
	}
	if len(l.tickets) >= maxTickets {
		return nil, false, httpapi.Errorf(httpapi.CodeBusy, "the lobby has its limit of %d tickets", maxTickets)
	}
	if table := l.relay.Awaiting(c.ID, t.key); table != nil {
		t.table = table
		return t, false, nil
	}
	if len(own) >= maxQueuesOfPlayer {
		const message = "a player may wait in %d queues at once"
		return nil, false, httpapi.Errorf(httpapi.CodeTooManyTables, message, maxQueuesOfPlayer)
	}
	if err := l.checkNewcomerLocked(c, t); err != nil {
		return nil, false, err
	}
	if err := l.holdSeatLocked(from, t); err != nil {
		return nil, false, err
	}
	t.isBeingSeated = seats == 1
	l.tickets[t.id] = t
	l.queues[t.queue] = append(l.queues[t.queue], t)
	l.byEntrant[t.entrant] = append(own, t)
	return t, true, nil
}

// checkNewcomerLocked also refuses a guest who could never be paired with the host, who entered first.
func (l *Lobby) checkNewcomerLocked(c competition.Competition, t *ticket) error {
	if err := l.checkPlayer(t); err != nil {
		return err
	}
	if waiting := l.queues[t.queue]; t.queue.invitation != "" && len(waiting) > 0 {
		if err := l.checkPair(c, waiting[0], t); err != nil {
			return err
		}
	}
	return l.relay.CheckRoom(c, t.key)
}

// checkPlayer fails unless the terms let a ticket's player start a match now.
func (l *Lobby) checkPlayer(t *ticket) error {
	return l.board.CheckMatch(t.competition, []action.PublicKey{t.key})
}

// checkPair fails unless another match of two players would count, after all those that they have under way.
func (l *Lobby) checkPair(c competition.Competition, a, b *ticket) error {
	// A match is counted before its table closes, so in this order it cannot be missed by both.
	playing := l.relay.Playing(c.ID, a.key, b.key)
	met, err := l.board.Met(c.ID, a.key, b.key)
	if err != nil {
		return err
	}
	return c.CheckPair(met + playing)
}

func (l *Lobby) wake() {
	select {
	case l.entered <- struct{}{}:
	default: // A signal is already waiting.
	}
}

// Await returns a ticket once it has a table, or after a while, or once ctx ends.
func (l *Lobby) Await(ctx context.Context, id string) (Status, error) {
	t, err := l.startWaiting(id)
	if err != nil {
		return Status{}, err
	}
	select {
	case <-t.settled:
	case <-time.After(pollTime):
	case <-ctx.Done():
	}
	l.stopWaiting(t, ctx.Err() != nil)
	return l.status(t)
}

// Leave takes a ticket out of its queue. If it is too late for that, the answer has its table.
func (l *Lobby) Leave(id string) (Status, error) {
	l.mu.Lock()
	t, err := l.findLocked(id)
	if err == nil && !t.isBeingSeated && !t.isSettled() {
		l.settleLocked(t, nil, errLeft)
	}
	l.mu.Unlock()
	if err != nil {
		return Status{}, err
	}
	<-t.settled
	return Status{Competition: t.competition, Player: t.key, Ticket: wire.Ticket{ID: t.id, Table: t.table}}, nil
}

// Waiting returns how many players are in a competition's public queue.
func (l *Lobby) Waiting(competition string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.queues[queueName{competition: competition}])
}

// Size returns how many tickets are in all the queues.
func (l *Lobby) Size() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	size := 0
	for _, queue := range l.queues {
		size += len(queue)
	}
	return size
}
