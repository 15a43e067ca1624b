//go:build slow

package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// inEachContext runs a test where a browser has Web Locks, and where it has none.
func inEachContext(t *testing.T, s *server, test func(t *testing.T, url string, hasWebLocks bool)) {
	t.Run("secure", func(t *testing.T) { test(t, s.url, true) })
	t.Run("plain", func(t *testing.T) { test(t, strings.Replace(s.url, "127.0.0.1", plainHost, 1), false) })
}

// startEngine gives a page an engine of its own, in the global of that name.
func (b tab) startEngine(server string) {
	b.eval("import(%q).then(async ({start}) => window.engine = await start())", server+"/js/turnfold.js")
}

func TestChromiumTabsCannotSignTwoHistories(t *testing.T) {
	s, _ := newCompetition(t, "checkers", longClock, "")
	inEachContext(t, s, func(t *testing.T, url string, hasWebLocks bool) {
		one := newProfile(t)
		tabs := []tab{one, one.newTab()}
		for _, b := range tabs {
			b.visit(lobbyOf(url, "checkers"))
			b.startEngine(url)
		}
		if one.eval("'locks' in navigator") != strconv.FormatBool(hasWebLocks) {
			t.Fatal("the page is not in the context that this test is for")
		}
		const races = 10
		for range races {
			race(tabs)
		}
	})
}

// race has two tabs sign different first moves of one match, on one signal.
func race(tabs []tab) {
	file := tabs[0].eval(`Promise.all([engine.player("black"), engine.player("white")])
		.then(() => engine.offer("black", {game: "checkers"}))
		.then(({file}) => engine.join("white", file))
		.then(({file}) => file)`)
	for i, b := range tabs {
		b.eval(`void (window.outcome = new Promise((go) => new BroadcastChannel("race").onmessage = go)
			.then(() => engine.act("black", %q, {kind: "move", from: 11, to: %d}))
			.then(() => "signed", (error) => error.code))`, file, 15+i)
	}
	tabs[0].eval(`new BroadcastChannel("race").postMessage("go")`)
	outcomes := []string{tabs[0].eval("outcome"), tabs[1].eval("outcome")}
	slices.Sort(outcomes)
	if !slices.Equal(outcomes, []string{"forked_history", "signed"}) {
		tabs[0].Errorf("the two tabs came to %q", outcomes)
	}
}

// A race might never take this very course, in which both holders have read before either writes.
func TestChromiumStorageRefusesAStaleWriteWithoutWebLocks(t *testing.T) {
	s, _ := newCompetition(t, "checkers", longClock, "")
	b := newProfile(t)
	b.visit(lobbyOf(strings.Replace(s.url, "127.0.0.1", plainHost, 1), "checkers"))
	got := b.eval(`import("/js/storage.js").then(async ({indexedStorage}) => {
		const durabilities = new Set();
		const {transaction} = IDBDatabase.prototype;
		IDBDatabase.prototype.transaction = function (...args) {
			const begun = transaction.apply(this, args);
			if (begun.mode === "readwrite") durabilities.add(begun.durability);
			return begun;
		};
		const [one, other] = [await indexedStorage("test"), await indexedStorage("test")];
		const [, release] = [await one.lock("match"), await other.lock("match")];
		await one.write("record", Uint8Array.of(1));
		const stale = await other.write("record", Uint8Array.of(2)).catch((error) => error.code);
		const kept = await other.read("record");
		release();
		await other.lock("match");
		await other.write("record", Uint8Array.of(3));
		return [stale, kept, await one.read("record"), ...durabilities];
	})`)
	if want := "storage_conflict,1,3,strict"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Both tabs of a player follow the match, and both try to countersign each roll.
func TestChromiumTabsShareALiveMatch(t *testing.T) {
	s, _ := newCompetition(t, "arena", longClock, duel())
	inEachContext(t, s, func(t *testing.T, url string, hasWebLocks bool) {
		lobby := lobbyOf(url, "arena")
		ada := newVisitor(t, lobby, fmt.Sprint("Ada ", hasWebLocks))
		ben := newVisitor(t, lobby, fmt.Sprint("Ben ", hasWebLocks))
		ada.click("#find")
		ben.click("#find")
		archer, swordsman := bySeat(ada, ben)
		secondTab := swordsman.newTab()
		secondTab.visit(swordsman.eval("location.href"))
		secondTab.await("#table[data-state=waiting]")

		playDuel(archer, secondTab)
		for _, b := range []tab{archer, swordsman, secondTab} {
			b.expectVerified("")
		}
	})
}

func TestChromiumRunsTheEngineInAStudiosOwnPage(t *testing.T) {
	studio := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>A studio</title>")
	}))
	defer studio.Close()
	s := serve(t, "--allow-origin", studio.URL)
	s.create("checkers", longClock, "")
	b := newProfile(t)
	b.visit(studio.URL)
	b.startEngine(s.url)
	if name := b.eval(`engine.player("Ada").then(() => engine.signUp("checkers", "Ada"))`); name != "Ada" {
		t.Errorf("she is signed up as %q", name)
	}
}
