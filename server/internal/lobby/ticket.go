package lobby

import (
	"slices"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
)

const (
	// pollTime is the longest that one request waits, which is less than proxies allow.
	pollTime = 20 * time.Second
	// lapseTime is how long a ticket is kept while nobody waits on it.
	lapseTime = 10 * time.Second
)

// errLeft is not the refusal of an unknown ticket, upon which another tab of the same player would enter again.
var errLeft = httpapi.Errorf(httpapi.CodeLeftQueue, "the player has left the queue")

type ticket struct {
	id string
	entrant
	queue   queueName
	name    string
	rating  float64
	entered time.Time

	// waiters is how many requests are waiting on it, and seen is when one last did.
	waiters int
	seen    time.Time
	// hungUp holds if the last request went away without its answer, as when a tab is closed.
	hungUp        bool
	isBeingSeated bool

	// settled is closed once there is a table or a refusal.
	settled chan struct{}
	table   *wire.TableID
	refusal error
}

func (t *ticket) isSettled() bool { return t.table != nil || t.refusal != nil }

func (t *ticket) markPresent() {
	t.seen = time.Now()
	t.hungUp = false
}

// canBePaired leaves out a player who seems to have gone, so that nobody waits out their clock.
func (t *ticket) canBePaired() bool { return !t.isBeingSeated && (t.waiters > 0 || !t.hungUp) }

// A Status is a ticket, which has no pass yet, and whose it is.
type Status struct {
	Competition string
	Player      action.PublicKey
	Ticket      wire.Ticket
}

func (l *Lobby) status(t *ticket) (Status, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	shown := wire.Ticket{ID: t.id, Table: t.table, Waiting: len(l.queues[t.queue])}
	return Status{Competition: t.competition, Player: t.key, Ticket: shown}, t.refusal
}

func (l *Lobby) findLocked(id string) (*ticket, error) {
	t := l.tickets[id]
	if t == nil {
		return nil, httpapi.Errorf(httpapi.CodeNotFound, "there is no such ticket, or it has lapsed; queue again")
	}
	return t, nil
}

func (l *Lobby) startWaiting(id string) (*ticket, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t, err := l.findLocked(id)
	if err != nil {
		return nil, err
	}
	t.waiters++
	t.markPresent()
	return t, nil
}

func (l *Lobby) stopWaiting(t *ticket, hungUp bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t.waiters--
	t.seen = time.Now()
	t.hungUp = hungUp
}

// settleLocked gives a ticket its table or its refusal, and takes it out of its queue.
func (l *Lobby) settleLocked(t *ticket, table *wire.TableID, refusal error) {
	t.table = table
	t.refusal = refusal
	t.seen = time.Now()
	close(t.settled)
	removeFrom(l.queues, t.queue, t)
	removeFrom(l.byEntrant, t.entrant, t)
}

func removeFrom[Key comparable](lists map[Key][]*ticket, key Key, t *ticket) {
	lists[key] = slices.DeleteFunc(lists[key], func(other *ticket) bool { return other == t })
	if len(lists[key]) == 0 {
		delete(lists, key)
	}
}

// sweep forgets the tickets that have lapsed, and refuses those whose players may no longer play.
func (l *Lobby) sweep(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for address := range l.byClient {
		l.releaseSeatsLocked(address)
	}
	for id, t := range l.tickets {
		isInQueue := !t.isSettled() && !t.isBeingSeated
		hasLapsed := t.waiters == 0 && now.Sub(t.seen) > lapseTime
		switch {
		case hasLapsed && isInQueue:
			l.settleLocked(t, nil, errLeft)
			delete(l.tickets, id)
		case hasLapsed && t.isSettled():
			delete(l.tickets, id)
		case isInQueue:
			if err := l.checkPlayer(t); err != nil {
				l.settleLocked(t, nil, err)
			}
		}
	}
}
