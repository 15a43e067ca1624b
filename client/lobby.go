package client

import (
	"context"
	"net/http"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/player/wire"
)

// leavingTime is how long a player who has given up waits to tell the server so.
const leavingTime = 2 * time.Second

// SignUp joins an open competition under a name. To repeat it is harmless, and keeps the first name.
func (c *Client) SignUp(
	ctx context.Context, to competition.Competition, name string, signer action.Signer,
) (wire.Admission, error) {
	request := wire.Request{Purpose: wire.SignUp, Context: to.Context, Name: name}
	return sendSigned[wire.Admission](ctx, c, c.route("competitions", to.ID, "signups"), request, signer)
}

// SignIn returns the pass of a player who is on a competition's roster.
func (c *Client) SignIn(ctx context.Context, to competition.Competition, signer action.Signer) (wire.Admission, error) {
	request := wire.Request{Purpose: wire.SignIn, Context: to.Context}
	return sendSigned[wire.Admission](ctx, c, c.route("competitions", to.ID, "passes"), request, signer)
}

// sendSigned signs a request over a fresh challenge.
func sendSigned[Answer any](
	ctx context.Context, c *Client, url string, request wire.Request, signer action.Signer,
) (Answer, error) {
	var none Answer
	challenge, err := fetch(ctx, c, post(c.route("challenges"), nil), decode[wire.Challenge])
	if err != nil {
		return none, err
	}
	request.Challenge = challenge.Challenge
	request, err = request.Sign(signer)
	if err != nil {
		return none, err
	}
	return exchange[Answer](ctx, c, http.MethodPost, url, request)
}

// Find waits in a competition's queue, and returns a ticket that has a table. With an invitation, it is paired only
// with those who have the same one. It calls waiting, if that is not nil, with each ticket that has no table yet.
//
// Once it is in the queue it outlasts a restart of the server. If ctx ends, it leaves the queue.
func (c *Client) Find(
	ctx context.Context, in competition.Competition, invitation string, signer action.Signer, waiting func(wire.Ticket),
) (wire.Ticket, error) {
	request := wire.Request{Purpose: wire.Queue, Context: in.Context, Invitation: invitation}
	enter := func() (wire.Ticket, error) {
		return sendSigned[wire.Ticket](ctx, c, c.route("competitions", in.ID, "queue"), request, signer)
	}
	ticket, err := enter()
	if err != nil {
		return ticket, err
	}
	for ticket.Table == nil {
		if waiting != nil {
			waiting(ticket)
		}
		next, err := persist(ctx, c, func() (wire.Ticket, error) {
			polling, cancel := context.WithTimeout(ctx, silenceTime)
			defer cancel()
			polled, err := fetch(polling, c, get(c.route("tickets", ticket.ID)), decode[wire.Ticket])
			if httpapi.HasCode(err, httpapi.CodeNotFound) {
				return enter()
			}
			return polled, err
		})
		if err != nil {
			c.leave(ctx, ticket)
			return wire.Ticket{}, err
		}
		ticket = next
	}
	return ticket, nil
}

// leave gives up a ticket. If that fails, the ticket soon lapses by itself.
func (c *Client) leave(ctx context.Context, ticket wire.Ticket) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leavingTime)
	defer cancel()
	_, _ = fetch(ctx, c, remove(c.route("tickets", ticket.ID)), decode[wire.Ticket])
}

// Tables lists a competition's live matches that have no result yet, or only those of one player.
func (c *Client) Tables(ctx context.Context, id string, player *action.PublicKey) (wire.TableList, error) {
	url := c.route("competitions", id, "tables")
	if player != nil {
		url += "?player=" + player.String()
	}
	return fetch(ctx, c, get(url), decode[wire.TableList])
}
