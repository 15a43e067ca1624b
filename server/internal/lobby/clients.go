package lobby

import (
	"net/netip"
	"slices"

	"github.com/turnfold/turnfold/client/httpapi"
)

// A Client is where a request comes from. Keys cost nothing, so limits on each player would not keep one client from
// taking every table.
type Client struct {
	Address netip.Addr
	// MaxSeats is how many places it may hold, in queues and at open tables together. If it is 0, there is no limit.
	MaxSeats int
}

// holdSeatLocked counts a new ticket against its client, unless that has its limit.
func (l *Lobby) holdSeatLocked(from Client, t *ticket) error {
	if from.MaxSeats == 0 {
		return nil
	}
	if len(l.byClient[from.Address]) >= from.MaxSeats {
		l.releaseSeatsLocked(from.Address)
	}
	if len(l.byClient[from.Address]) >= from.MaxSeats {
		const message = "the players at one address may hold %d places in queues and matches"
		return httpapi.Errorf(httpapi.CodeTooManyTables, message, from.MaxSeats)
	}
	l.byClient[from.Address] = append(l.byClient[from.Address], t)
	return nil
}

// releaseSeatsLocked stops counting a client's tickets that were refused, or whose tables have closed.
func (l *Lobby) releaseSeatsLocked(address netip.Addr) {
	isSpent := func(t *ticket) bool { return t.refusal != nil || (t.table != nil && !l.relay.IsOpen(*t.table)) }
	l.byClient[address] = slices.DeleteFunc(l.byClient[address], isSpent)
	if len(l.byClient[address]) == 0 {
		delete(l.byClient, address)
	}
}
