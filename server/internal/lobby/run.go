package lobby

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/player/wire"
)

// roundTime is how often those who still wait are looked at again.
const roundTime = 500 * time.Millisecond

// Run pairs players until ctx ends.
func (l *Lobby) Run(ctx context.Context) {
	rounds := time.NewTicker(roundTime)
	defer rounds.Stop()
	// Tables are offered side by side, so that they share each sync of the disk.
	var offering sync.WaitGroup
	defer offering.Wait()
	for {
		select {
		case <-ctx.Done():
			return
		case <-rounds.C:
			l.sweep(time.Now())
		case <-l.entered:
		}
		for _, g := range l.takeGroups(time.Now()) {
			offering.Go(func() { l.seat(g.competition, g.tickets) })
		}
	}
}

// A group is enough players for one match.
type group struct {
	competition competition.Competition
	tickets     []*ticket
}

// takeGroups finds the matches that can start, and marks their tickets as being seated.
func (l *Lobby) takeGroups(now time.Time) []group {
	l.mu.Lock()
	defer l.mu.Unlock()
	var groups []group
	for name, queue := range l.queues {
		if len(queue) < 2 {
			continue // A solo player is seated on entering.
		}
		c, seats, err := l.termsOf(name.competition)
		if err != nil {
			continue // Both were found when these players entered, and neither is ever removed.
		}
		mayMeet := func(a, b *ticket) bool {
			return !l.isBeingSeatedLocked(a.entrant) && !l.isBeingSeatedLocked(b.entrant) && l.checkPair(c, a, b) == nil
		}
		pairer := pairer{seats: seats, now: now, isPrivate: name.invitation != "", mayMeet: mayMeet}
		for _, tickets := range pairer.pair(queue) {
			groups = append(groups, group{competition: c, tickets: tickets})
		}
	}
	return groups
}

// isBeingSeatedLocked holds while a player has a table on its way. The limit on a pair cannot count that one yet, so
// the player's other queues must wait for it.
func (l *Lobby) isBeingSeatedLocked(player entrant) bool {
	return slices.ContainsFunc(l.byEntrant[player], func(t *ticket) bool { return t.isBeingSeated })
}

func (l *Lobby) termsOf(id string) (c competition.Competition, seats int, err error) {
	c, err = l.board.Competition(id)
	if err != nil {
		return c, 0, err
	}
	g, err := l.games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return c, 0, err
	}
	return c, g.Seats, nil
}

// seat offers a table to tickets that are being seated, and settles them.
func (l *Lobby) seat(c competition.Competition, tickets []*ticket) {
	table, err := l.offer(c, tickets)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, t := range tickets {
		l.settleLocked(t, table, err)
	}
}

// offer draws the seats, so that nobody gets the first move by choosing when to queue.
func (l *Lobby) offer(c competition.Competition, tickets []*ticket) (*wire.TableID, error) {
	var seats []wire.Occupant
	for _, i := range rand.Perm(len(tickets)) {
		seats = append(seats, wire.Occupant{Key: tickets[i].key, Name: tickets[i].name})
	}
	table, err := l.relay.Offer(c, seats)
	if err != nil {
		return nil, err
	}
	return &table, nil
}
