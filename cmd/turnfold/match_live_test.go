//go:build unix

package main_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
)

// A liveReport is what a match command prints of a live match.
type liveReport struct {
	game.Outcome
	Seat    int          `json:"seat"`
	Actions int          `json:"actions"`
	Awaited *player.Wait `json:"awaited"`
	Live    struct {
		Server string       `json:"server"`
		Table  wire.TableID `json:"table"`
		Stage  wire.Stage   `json:"stage"`
	} `json:"live"`
}

// openLiveCup starts a server, and on it an open competition named cup, whose clock no test outlasts.
func openLiveCup(t *testing.T, flags string) (operator user, s *server) {
	operator = newUser(t)
	operator.write("duel.json", duel)
	s = operator.serve()
	operator.succeeds("competition create cup --signup open --clock 1h " + flags)
	return operator, s
}

// signUp returns a user with a home of their own, whose player is called me there.
func signUp(t *testing.T, address, name string) user {
	u := newUserWithoutKeys(t)
	u.succeeds(fmt.Sprintf("competition join cup --to %s --as me --name %s", address, name), "in cup as "+name)
	return u
}

// A background is a command that is still running.
type background struct {
	user
	cmd    *exec.Cmd
	stdout bytes.Buffer
	stderr *bufio.Reader
}

func (u user) inBackground(line string) *background {
	u.Helper()
	b := &background{user: u, cmd: u.command(line + " --json")}
	b.cmd.Stdout = &b.stdout
	stderr, err := b.cmd.StderrPipe()
	u.check(err)
	b.stderr = bufio.NewReader(stderr)
	u.check(b.cmd.Start())
	return b
}

// awaitNotice returns the first line on standard error that has a text.
func (b *background) awaitNotice(text string) string {
	b.Helper()
	for {
		line, err := b.stderr.ReadString('\n')
		b.check(err)
		if strings.Contains(line, text) {
			return strings.TrimSpace(line)
		}
	}
}

func (b *background) finish() liveReport {
	b.Helper()
	notices, _ := io.ReadAll(b.stderr)
	if err := b.cmd.Wait(); err != nil {
		b.Fatalf("%v: %v: %s", b.cmd.Args, err, notices)
	}
	return decodeJSON[liveReport](b, b.stdout.String())
}

func findAt(address string) string {
	return "match find --competition cup --as me -o m.json --to " + address
}

// pairUp signs up two users and returns them by seat, once their match has begun.
func pairUp(t *testing.T, address string) (first, second user) {
	ada := signUp(t, address, "Ada")
	bob := signUp(t, address, "Bob")
	waiting := ada.inBackground(findAt(address))
	bob.succeeds(findAt(address), `is "Ada"`, "timeout  1h each time")
	if waiting.finish().Seat == 0 {
		return ada, bob
	}
	return bob, ada
}

func (u user) showLive(flags string) liveReport {
	u.Helper()
	return decodeJSON[liveReport](u, u.stdout("match show m.json --as me --json "+flags))
}

// awaitCounted watches the table of a match that has ended, until it closes.
func (u user) awaitCounted(flags string) {
	u.Helper()
	live := u.showLive(flags).Live
	for _, err := range newClient(u, live.Server, "").Table(live.Table, "").Updates(u.Context(), 0) {
		u.check(err)
	}
	u.succeeds("match show m.json --as me "+flags, "It counts in cup")
}

func TestTwoStrangersPlayARankedMatchInTheirTerminals(t *testing.T) {
	skipIfShort(t, "the server proves the match")
	t.Parallel()
	operator, s := openLiveCup(t, "--game arena --setup duel.json")
	red, blue := pairUp(t, s.url)
	blue.exits(statusRejected, "match act m.json --as me pass", "wrong_turn")
	red.succeeds("match act m.json --as me move piece=1 x=1 y=0")

	// Blue only waits for its turn, which countersigns.
	waiting := blue.inBackground("match show m.json --as me --wait")
	red.succeeds("match act m.json --as me ranged piece=1 target=2 end_turn")
	if report := waiting.finish(); report.Actions != 2 || report.Awaited.Seat != 1 {
		t.Fatalf("after %d actions it awaits %v", report.Actions, report.Awaited)
	}

	// Blue moves to another machine, which needs more than its key.
	laptop := blue.withHome(t.TempDir())
	blue.succeeds("player export me -o key.json")
	laptop.succeeds("player import key.json")
	takeOver := "match take-over --as me -o m.json --competition cup --to " + s.url
	laptop.exits(statusBadInput, takeOver, "hand it over from there")
	blue.succeeds("match hand-over m.json --as me -o seat.json")
	blue.exits(statusRejected, "match act m.json --as me pass --json", "handed_over")
	laptop.succeeds("match take-over seat.json --as me -o m.json", "You are to act")

	// The server dies, and comes back at another address.
	s.kill()
	laptop.exits(statusMachine, "match act m.json --as me pass --json", "network")
	s = operator.serve()
	laptop.succeeds("match act m.json --as me pass --to " + s.url)
	laptop.succeeds("match act m.json --as me resign", "wins by resignation")
	red.awaitCounted("--to " + s.url)
	operator.succeeds("competition audit cup")

	s.kill()
	red.succeeds("match show m.json --as me", "me wins by resignation")
	red.succeeds("replay m.json", "wins by resignation")
	red.succeeds("check")
}

func TestAnInvitationPairsOnlyThoseWhoHaveIt(t *testing.T) {
	skipIfShort(t, "the server makes keys")
	t.Parallel()
	_, s := openLiveCup(t, "--game checkers")
	stranger := signUp(t, s.url, "Eve").inBackground(findAt(s.url))
	stranger.awaitNotice("Waiting in the queue")
	host := signUp(t, s.url, "Ada").inBackground(findAt(s.url) + " --invite")
	link := host.awaitNotice("invitation=")
	guest := signUp(t, s.url, "Bob")
	guest.succeeds("match find --as me -o m.json --to "+link, `is "Ada"`)

	check(t, stranger.cmd.Process.Signal(os.Interrupt))
	stranger.awaitNotice("you have left the queue")
	if err := stranger.cmd.Wait(); err == nil || stranger.exists("m.json") {
		t.Error("the stranger got a match")
	}

	// Checkers has no dice, so a key is all that another device needs.
	first := guest
	if host.finish().Seat == 0 {
		first = host.user
	}
	laptop := first.withHome(t.TempDir())
	first.succeeds("player export me -o key.json")
	laptop.succeeds("player import key.json --as other")
	laptop.succeeds("match take-over --as other -o other.json --competition cup --to " + s.url)
	laptop.succeeds("match act other.json --as other move from=9 to=13")
	if report := first.showLive(""); report.Actions != 1 || report.Awaited.Seat != 1 {
		t.Errorf("after %d actions it awaits %v", report.Actions, report.Awaited)
	}
}

// A liar stands between players and a test's own server, and alters the updates that they read.
type liar struct {
	url string
	// alter is nil while it tells the truth, and swallows holds while it only pretends to take posts.
	alter    atomic.Pointer[func(*wire.Update)]
	swallows atomic.Bool
}

func newLiar(t *testing.T, s *server) *liar {
	target, err := url.Parse(s.url)
	check(t, err)
	l := new(liar)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = l.alterUpdate
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if l.swallows.Load() && r.Method == http.MethodPost {
			fmt.Fprint(w, `{"last": 1}`)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	l.url = front.URL
	return l
}

func (l *liar) alterUpdate(response *http.Response) error {
	alter := l.alter.Load()
	path := response.Request.URL.Path
	if alter == nil || !strings.HasPrefix(path, "/v1/tables/") || strings.HasSuffix(path, "/events") {
		return nil
	}
	var update wire.Update
	if err := json.UnmarshalRead(response.Body, &update); err != nil {
		return err
	}
	if err := response.Body.Close(); err != nil {
		return err
	}
	(*alter)(&update)
	text, err := json.Marshal(update)
	response.Body = io.NopCloser(bytes.NewReader(text))
	response.Header.Del("Content-Length")
	return err
}

func TestTheCommandsCatchALyingRelay(t *testing.T) {
	skipIfShort(t, "the server makes keys")
	t.Parallel()
	_, s := openLiveCup(t, "--game arena --setup duel.json")
	relay := newLiar(t, s)
	red, blue := pairUp(t, relay.url)
	red.succeeds("match act m.json --as me move piece=1 x=1 y=0")
	blue.showLive("")
	red.succeeds("match act m.json --as me pass")
	truth := blue.read("m.json")

	lies := map[string]func(*wire.Update){
		"signature is not valid": func(u *wire.Update) { u.Events[u.Last-1].Action.Signature[40]++ },
		"where action 1 should be": func(u *wire.Update) {
			moved := &u.Events[u.Last-2]
			passed := &u.Events[u.Last-1]
			moved.Action, passed.Action = passed.Action, moved.Action
		},
		"gone back from action 1 to action 0": func(u *wire.Update) {
			u.Last -= 2
			u.Events = u.Events[:u.Last]
		},
		"not the one that you took part in": func(u *wire.Update) { u.Events[0].Offer.Setup.Context = "friendly" },
	}
	for caught, lie := range lies {
		relay.alter.Store(&lie)
		blue.exits(statusRejected, "match act m.json --as me pass --json", "bad_relay", caught)
		if blue.read("m.json") != truth {
			t.Errorf("a lie that is caught as %q changed the file", caught)
		}
	}

	// What the relay swallowed is in the journal, and the next command sends it.
	relay.alter.Store(nil)
	relay.swallows.Store(true)
	blue.exits(statusRejected, "match act m.json --as me pass", "not published it")
	relay.swallows.Store(false)
	blue.showLive("")
	if report := red.showLive(""); report.Actions != 3 {
		t.Errorf("the match has %d actions", report.Actions)
	}

	// To type such a command again only finishes it. After that, the same words are a new action.
	relay.swallows.Store(true)
	red.exits(statusRejected, "match act m.json --as me move piece=1 x=2 y=0", "not published it")
	relay.swallows.Store(false)
	red.succeeds("match act m.json --as me move piece=1 x=2 y=0 --wait")
	if report := blue.showLive(""); report.Actions != 4 {
		t.Errorf("after a repeat, the match has %d actions", report.Actions)
	}
	red.exits(statusRejected, "match act m.json --as me move piece=1 x=2 y=0")

	relay.alter.Store(new(func(u *wire.Update) { u.Events[0].Offer.Setup.Referee = nil }))
	waiting := red.inBackground(strings.Replace(findAt(relay.url), "m.json", "next.json", 1))
	blue.exits(statusRejected, strings.Replace(findAt(relay.url), "m.json", "next.json", 1), "does not fit")
	waiting.awaitNotice("does not fit")
	if err := waiting.cmd.Wait(); err == nil {
		t.Error("an offer with no referee was taken")
	}
}
