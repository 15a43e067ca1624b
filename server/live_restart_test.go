package server

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/player/wire"
)

// A switchboard connects a client to whichever server is the present one, as if they all had one address.
type switchboard struct{ present atomic.Pointer[site] }

func (b *switchboard) client() *client.Client {
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		s := b.present.Load()
		if s == nil {
			return nil, net.ErrClosed
		}
		return new(net.Dialer).DialContext(ctx, network, strings.TrimPrefix(s.url, "http://"))
	}
	api := must(client.New(b.present.Load().url))
	api.HTTP = &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
	return api
}

func (b *switchboard) restart(disk vfs.FS) *site {
	old := b.present.Swap(nil)
	check(old.stop())
	s := start(old.TB, disk, "", unproved)
	b.present.Store(s)
	return s
}

func TestClientsOutlastARestart(t *testing.T) {
	disk := vfs.NewMem()
	s := startLeagueOn(t, disk, leagueTerms("arena"), unproved)
	var board switchboard
	board.present.Store(s)
	api := board.client()
	p := s.begin("Ada", "Bo")
	cy := s.signUp("Cy")
	di := s.signUp("Di")
	terms := s.league()
	move := p[0].sign(typedMove)

	// One client waits in the queue, and another on a stream.
	var connecting, finishing sync.WaitGroup
	connecting.Add(2)
	var ticket wire.Ticket
	finishing.Go(func() {
		connected := sync.OnceFunc(connecting.Done)
		ticket = must(api.Find(t.Context(), terms, "", cy.me.Signer, func(wire.Ticket) { connected() }))
	})
	var watched wire.Table
	finishing.Go(func() {
		connected := sync.OnceFunc(connecting.Done)
		for update, err := range api.Table(*p[0].ticket.Table, p[1].ticket.Pass).Updates(t.Context(), 0) {
			check(err)
			for _, event := range update.Events {
				check(watched.Add(event))
			}
			connected()
			if len(watched.Match.Actions) > 0 {
				return
			}
		}
	})
	connecting.Wait()

	di.site = board.restart(disk)
	must(api.Table(*p[0].ticket.Table, "").Deliver(t.Context(), move))
	check(di.find(t.Context(), ""))
	finishing.Wait()
	if *ticket.Table != *di.ticket.Table || len(watched.Match.Actions) != 1 {
		t.Errorf("the ticket is %+v, and the stream gave %s", ticket, fileOf(&watched.Match))
	}
}

func TestAPagesAddressNamesItsServer(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"))
	for _, page := range []string{"/", "/competitions/league/play?invitation=x#top", "/v1/competitions/league"} {
		if _, err := must(client.New(s.url+page)).Competition(t.Context(), league); err != nil {
			t.Errorf("%s gives %v", page, err)
		}
	}
}
