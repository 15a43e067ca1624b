package server

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/turnfold/turnfold/aggregator"
)

func TestBadUploadsAreRefusedCheaply(t *testing.T) {
	skipIfShort(t)
	s := startCup(t)
	good := fileOf(finalProof())
	edit := func(old, new string) string {
		if !strings.Contains(good, old) {
			t.Fatalf("the proof has no %s", old)
		}
		return strings.Replace(good, old, new, 1)
	}
	fold := string(must(finalProof().Proofs[0].MarshalText()))
	// In gnark's encoding, a length follows the hex digits of three points.
	const count = 2 * (3 * 96)
	manyFolds := `"proofs": [` + strings.Repeat(`"",`, maxFolds)
	manyConsents := `"consents": [` + strings.Repeat(`null,`, 20_000)
	forfeited := planOf(play(seat(red, blue), resign(0)), aggregator.Selection{Action: 1})
	foreign := provePlan(forfeited, &aggregator.Local{Keys: foreignKeys()})
	for name, c := range map[string]struct{ body, want string }{
		"empty":          {"", "400 bad_file"},
		"not JSON":       {"\xff\x00\x01", "400 bad_file"},
		"cut":            {good[:len(good)/2], "400 bad_file"},
		"a match":        {fileOf(finalMatch()), "400 bad_file"},
		"deep":           {strings.Repeat("[", 50_000), "400 bad_file"},
		"another winner": {edit(`"winner": 0`, `"winner": 1`), "422 invalid_proof"},
		"inflated count": {edit(fold, fold[:count]+"7fffffff"+fold[count+8:]), "422 invalid_proof"},
		"cut fold":       {edit(fold, fold[:count]), "422 invalid_proof"},
		"no fold":        {edit(`"`+fold+`"`, ""), "422 invalid_proof"},
		"many folds":     {edit(`"proofs": [`, manyFolds), "413 too_large"},
		"a long list":    {edit(`"consents": [`, manyConsents), "413 too_large"},
		"a missing fold": {edit(`fold/15.5`, `fold/21`), "422 missing_keys"},
		"part of a game": {fileOf(proveFirst(finalMatch())), "422 wrong_level"},
		"foreign keys":   {fileOf(foreign), "422 key_mismatch"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := s.ask("POST /v1/competitions/cup/proofs", c.body)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; got.String() != c.want || allocated > 16<<20 {
			t.Errorf("%s: got %s after allocating %d bytes, want %s: %.200s", name, got, allocated, c.want, got.body)
		}
	}
	s.expectTable("")
	s.expect(s.ask("POST /v1/competitions/cup/proofs", "\ufeff"+good), "201")
}

func TestBodiesAreBounded(t *testing.T) {
	s := startCup(t)
	longChunk := fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", maxBodyBytes+1, strings.Repeat(" ", maxBodyBytes+1))
	for name, c := range map[string]struct {
		rest string
		want int
	}{
		"declared too long": {"Content-Length: 800000000000\r\n\r\n{", http.StatusRequestEntityTooLarge},
		"cut short":         {"Content-Length: 4000\r\n\r\n{", http.StatusBadRequest},
		"found too long":    {"Transfer-Encoding: chunked\r\n\r\n" + longChunk, http.StatusRequestEntityTooLarge},
	} {
		conn := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))).(*net.TCPConn)
		must(io.WriteString(conn, "POST /v1/competitions/cup/proofs HTTP/1.1\r\nHost: test\r\n"+c.rest))
		check(conn.CloseWrite())
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		check(err)
		if response.StatusCode != c.want {
			t.Errorf("%s: got %d, want %d", name, response.StatusCode, c.want)
		}
		check(response.Body.Close())
		check(conn.Close())
	}

	// With all of the memory or all of the places to wait taken, an upload is turned away and a read is not.
	for _, limit := range []struct {
		*semaphore.Weighted
		all int64
	}{
		{s.limits.buffered, maxBufferedBytes},
		{s.limits.waiting, maxWaiting},
	} {
		if !limit.TryAcquire(limit.all) {
			t.Fatal("an earlier request kept its share")
		}
		s.expect(s.upload(finalProof()), "429 busy")
		s.expectTable("")
		limit.Release(limit.all)
	}
}

func TestEachClientHasItsOwnRate(t *testing.T) {
	// refusals counts those among many requests, each of which is forwarded for the addresses that from gives.
	refusals := func(s *site, from func(i int) string) int {
		count := 0
		for i := range 10 * burstSeconds {
			got := s.ask("GET /v1/competitions", "", "X-Forwarded-For", from(i))
			if got.status != http.StatusTooManyRequests {
				continue
			}
			count++
			if got.header.Get("Retry-After") == "" || got.String() != "429 rate_limited" {
				t.Errorf("the refusal is %s, with %v", got, got.header)
			}
		}
		return count
	}
	distinct := func(i int) string { return fmt.Sprint("192.0.2.", i) }
	direct := start(t, nil, t.TempDir(), func(c *Config) { c.Rate = 1 })
	if refusals(direct, distinct) == 0 {
		t.Error("a client escapes the limit by naming other addresses")
	}
	direct.expect(direct.ask("GET /healthz", ""), "200")

	proxied := start(t, nil, t.TempDir(), func(c *Config) {
		c.Rate = 1
		c.Proxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	})
	if n := refusals(proxied, distinct); n != 0 {
		t.Errorf("%d clients of one proxy share a limit", n)
	}
	if refusals(proxied, func(i int) string { return distinct(i) + ", 198.51.100.1" }) == 0 {
		t.Error("a client escapes the limit by naming addresses before its own")
	}
	if refusals(proxied, func(i int) string { return fmt.Sprintf("2001:db8::%x", i) }) == 0 {
		t.Error("a client escapes the limit within one IPv6 network")
	}
}
