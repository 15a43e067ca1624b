package server

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/turnfold/turnfold/client/httpapi"
)

const (
	// maxClients is how many clients' rates are remembered.
	maxClients = 1 << 16
	// burstSeconds is how many seconds' worth of requests a client may make at once.
	burstSeconds = 4
	// subscriberBits is the length of the IPv6 prefix that one subscriber has.
	subscriberBits = 64
	// actionsPerRequest are replayed in about the time that an upload takes.
	actionsPerRequest = 16
	// spansPerRequest are hashed in about that time, if each is a run of its own in a merged proof.
	spansPerRequest = 64
)

// admit refuses a client that is over its rate.
func (l *limits) admit(r *http.Request) error {
	if l.rate > 0 && !l.bucket(r).Allow() {
		return httpapi.Errorf(httpapi.CodeRateLimited, "a client may make %d requests a second", l.rate)
	}
	return nil
}

// charge counts a costly request as so many more, which delays the client's next ones.
func (l *limits) charge(r *http.Request, requests int) {
	if l.rate > 0 {
		l.bucket(r).ReserveN(time.Now(), min(requests, burstSeconds*l.rate))
	}
}

// chargeReplay charges a request for so many replayed actions.
func (l *limits) chargeReplay(r *http.Request, actions int) { l.charge(r, actions/actionsPerRequest) }

// bucket returns the limiter of a request's client.
func (l *limits) bucket(r *http.Request) *rate.Limiter {
	return bucketOf(l.clients, l.subscriber(r), rate.Limit(l.rate), burstSeconds*l.rate)
}

// bucketOf returns a client's limiter, which is full if the client is new.
func bucketOf(all *lru.Cache[netip.Addr, *rate.Limiter], client netip.Addr, limit rate.Limit, burst int) *rate.Limiter {
	if known, ok := all.Get(client); ok {
		return known
	}
	fresh := rate.NewLimiter(limit, burst)
	// Another request of the same client may have added one in the meantime.
	if earlier, ok, _ := all.PeekOrAdd(client, fresh); ok {
		return earlier
	}
	return fresh
}

// subscriber returns one address for all those that a request's client can use.
func (l *limits) subscriber(r *http.Request) netip.Addr {
	addr := l.client(r)
	if addr.Is6() {
		return netip.PrefixFrom(addr, subscriberBits).Masked().Addr()
	}
	return addr
}

// client returns who sent a request. Each proxy appends its own peer to X-Forwarded-For, so the header is
// read from its end. The first address that is not a trusted proxy is the client, who could have invented the rest.
func (l *limits) client(r *http.Request) netip.Addr {
	addr := parseAddr(r.RemoteAddr)
	forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	for _, hop := range slices.Backward(strings.Split(forwarded, ",")) {
		earlier := parseAddr(strings.TrimSpace(hop))
		if !earlier.IsValid() || !l.isProxy(addr) {
			break
		}
		addr = earlier
	}
	return addr
}

func (l *limits) isProxy(addr netip.Addr) bool {
	return slices.ContainsFunc(l.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(addr) })
}

// parseAddr takes an address with or without a port. For other text it returns the invalid address.
func parseAddr(text string) netip.Addr {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}
