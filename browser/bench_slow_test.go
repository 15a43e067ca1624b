//go:build slow

package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/felixge/httpsnoop"
)

// milliseconds returns the number that the page works out.
func (b tab) milliseconds(expression string, args ...any) float64 {
	return must(strconv.ParseFloat(b.eval(expression, args...), 64))
}

// whenShown is the page's own time, from the start of its navigation, at which an element is first seen.
const whenShown = `new Promise((shown) => {
	const look = () => document.querySelector(%q)?.checkVisibility() ? shown(performance.now()) : setTimeout(look, 1);
	look();
})`

// countBodies returns the address of a proxy to the server, and the bytes of all the bodies that it has passed on.
func (s *server) countBodies() (address string, sent *atomic.Int64) {
	sent = new(atomic.Int64)
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent.Add(httpsnoop.CaptureMetrics(proxy, w, r).Written)
	}))
	s.Cleanup(counter.Close)
	return counter.URL, sent
}

// BenchmarkFirstVisit opens the lobby in a new profile, until it can take a name.
func BenchmarkFirstVisit(b *testing.B) {
	s, _ := newCompetition(b, "checkers", longClock, "")
	address, sent := s.countBodies()
	var total float64
	for b.Loop() {
		visitor := newProfile(b)
		visitor.visit(lobbyOf(address, "checkers"))
		total += visitor.milliseconds(whenShown, "#name")
		check(b, chromedp.Cancel(visitor.ctx))
	}
	b.ReportMetric(total/float64(b.N), "ms-to-playable")
	b.ReportMetric(float64(sent.Load())/float64(b.N), "bytes-fetched")
}

// BenchmarkReturnToMatch opens a match of 24 actions with nothing cached, until the player can move.
func BenchmarkReturnToMatch(b *testing.B) {
	_, lobby := newCompetition(b, "checkers", longClock, "")
	black, white := pair(b, lobby)
	playOn([]tab{black, white}, 24)
	var total float64
	for b.Loop() {
		must(chromedp.Call(black.ctx, network.ClearBrowserCache, struct{}{}))
		black.do(chromedp.Reload())
		total += black.milliseconds(whenShown, "#table:is([data-state=your-move], [data-state=waiting])")
	}
	b.ReportMetric(total/float64(b.N), "ms-to-playable")
}

// timeActs has the page note how long it is busy after each click: until the action has been checked, signed, proved if
// it is secret, stored, drawn and acknowledged by the server.
func (b tab) timeActs() {
	b.eval(`(window.acts = [], new MutationObserver(() => {
		const isBusy = document.getElementById("table").dataset.state === "busy";
		if (!isBusy && window.began) acts.push(performance.now() - began);
		window.began = isBusy && (window.began || performance.now());
	}).observe(document.getElementById("table"), {attributes: true}))`)
}

func reportActs(b *testing.B, players ...tab) {
	var times []float64
	for _, player := range players {
		for i := range int(player.milliseconds("acts.length")) {
			times = append(times, player.milliseconds("acts[%d]", i))
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)-1], "slowest-ms")
}

// BenchmarkPublicMove makes the first 24 moves of Checkers, whatever its count.
func BenchmarkPublicMove(b *testing.B) {
	_, lobby := newCompetition(b, "checkers", longClock, "")
	black, white := pair(b, lobby)
	black.timeActs()
	white.timeActs()
	playOn([]tab{black, white}, 24)
	reportActs(b, black, white)
}

// BenchmarkPublicMoveOfArena moves each of a player's pieces, whatever its count. Arena has the most actions to try.
func BenchmarkPublicMoveOfArena(b *testing.B) {
	_, lobby := newCompetition(b, "arena", longClock, "")
	first, _ := pair(b, lobby)
	first.timeActs()
	const pieces, stride = 7, 30
	for actions := range pieces {
		first.awaitMove(actions)
		first.click("#board .choosable")
		first.await("#board .chosen")
		first.clickAt("#board .chosen .disc", fmt.Sprintf(
			"new DOMPoint(e.cx.baseVal.value, e.cy.baseVal.value + %d).matrixTransform(e.getScreenCTM())", stride))
	}
	first.awaitMove(pieces)
	reportActs(b, first)
}

// BenchmarkSecretMove makes the wolf's three secret actions of one half, whatever its count. The first may have to wait
// for the proving key.
func BenchmarkSecretMove(b *testing.B) {
	_, lobby := newCompetition(b, "wolf", longClock, "")
	wolf, shepherd := pair(b, lobby)
	wolf.timeActs()
	playHalf(wolf, shepherd, 0, func() {})
	wolf.await("#table[data-actions='4'][data-state=waiting]")
	reportActs(b, wolf)
}
