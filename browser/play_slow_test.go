//go:build slow

package browser_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// longClock is one that no test runs out.
const longClock = "1h"

// twoJumps is a setup of Checkers that black wins in one turn.
const twoJumps = `{"board": "b....w........w................."}`

// newCompetition starts a server with one competition, and returns the address of its lobby.
func newCompetition(t testing.TB, game, clock, setup string) (*server, string) {
	s := serve(t)
	s.create(game, clock, setup)
	return s, lobbyOf(s.url, game)
}

func duel() string { return string(must(os.ReadFile("../examples/duel.json"))) }

// expectOneResult checks the server's own word on what it has counted.
func (s *server) expectOneResult(competition string) {
	s.Helper()
	_, body := s.get("/v1/competitions/" + competition)
	if !strings.Contains(strings.ReplaceAll(body, " ", ""), `"counted":1`) {
		s.Errorf("it should count one result: %s", body)
	}
}

// playDuel plays the duel to its end. Each side rolls once, and the other countersigns with no click.
func playDuel(archer, swordsman tab) {
	archer.awaitMove(0)
	archer.choose("piece", 1)
	archer.clickField(300, 200)
	archer.awaitMove(1)
	archer.click("#end-turn")
	archer.choose("piece", 1)
	archer.choose("target", 2)

	swordsman.awaitMove(2)
	swordsman.choose("piece", 2)
	swordsman.clickField(300, 240)
	swordsman.awaitMove(3)
	swordsman.click("#end-turn")
	swordsman.choose("piece", 2)
	swordsman.choose("target", 1)
	swordsman.until("a choice of attack", func() bool {
		return swordsman.has("#choices [data-kind=melee]") || swordsman.actions() == 4
	})
	if swordsman.has("#choices [data-kind=melee]") {
		swordsman.click("#choices [data-kind=melee]")
	}
}

func TestChromiumPlaysArenaByInvitation(t *testing.T) {
	s, lobby := newCompetition(t, "arena", longClock, duel())
	host := newVisitor(t, lobby, "Ada")
	host.click("#invite")
	host.await("#invitation")
	guest := newVisitor(t, host.eval("document.getElementById('invitation').value"), "Ben")

	archer, swordsman := bySeat(host, guest)
	playDuel(archer, swordsman)
	archer.expectVerified("")
	swordsman.expectVerified("")
	archer.screenshot("end")
	if archer.text("#log") != swordsman.text("#log") || archer.actions() != 4 {
		t.Errorf("the two have seen different matches:\n%s\n%s", archer.text("#log"), swordsman.text("#log"))
	}
	s.expectOneResult("arena")

	// Anyone can verify the result on its own page.
	stranger := newProfile(t)
	stranger.visit(archer.eval("document.getElementById('replay-link').href"))
	stranger.click("#verify")
	stranger.await("#verified:is([data-state=verified], [data-state=failed])")
	if !stranger.has("#verified[data-state=verified]") {
		t.Error(stranger.text("#verified"))
	}
}

// moveAnyhow makes the first legal move of Checkers that the page points out.
func (b tab) moveAnyhow() {
	before := b.actions()
	b.click("#board .hinted")
	b.await("#board .chosen")
	b.click("#board .hinted:not(.chosen)[data-click*=to]")
	b.until("the move", func() bool { return b.actions() > before })
}

// playOn moves for whoever is awaited, until the match is over or has so many actions.
func playOn(players []tab, actions int) {
	for players[0].actions() < actions && !players[0].has("#table[data-state=over]") {
		for _, b := range players {
			if b.has("#table[data-state=your-move]") {
				b.moveAnyhow()
			}
		}
	}
}

func TestChromiumPlaysCheckersThroughAReloadAndARestart(t *testing.T) {
	s, lobby := newCompetition(t, "checkers", longClock, "")
	black, white := pair(t, lobby)
	black.slide(0, 11, 15)
	white.slide(1, 23, 19)

	black.awaitMove(2)
	black.do(chromedp.Reload())
	black.slide(2, 8, 11)

	// A move that is made while the server is down is kept, even through a reload, and sent once it is back.
	white.awaitMove(3)
	s.kill()
	white.slide(3, 22, 17)
	white.await("#table[data-actions='4']")
	address := white.eval("location.href")
	white.visit("about:blank")
	s.restart()
	white.visit(address)
	black.awaitMove(4)
	black.screenshot("middle")

	const longerThanAnyMatch = 2000
	playOn([]tab{black, white}, longerThanAnyMatch)
	black.expectVerified("")
	white.expectVerified("")
	s.expectOneResult("checkers")
	t.Logf("after %d actions: %s %s", black.actions(), black.text("#verdict"), black.text("#reason"))
}

func TestChromiumTakesATerminalsKeyAndPlaysATerminal(t *testing.T) {
	s, lobby := newCompetition(t, "checkers", longClock, twoJumps)
	home := t.TempDir()
	for _, name := range []string{"Ada", "Bot"} {
		turnfold(t, home, "competition", "join", "checkers", "--to", s.url, "--as", name)
	}
	keyFile := filepath.Join(t.TempDir(), "ada.json")
	turnfold(t, home, "player", "export", "Ada", "-o", keyFile)

	b := newProfile(t)
	b.visit(lobby)
	b.await("#name")
	b.do(chromedp.SetUploadFiles("#load-key", []string{keyFile}))
	b.awaitText("#me", "Ada")
	b.click("#find")

	bot := exec.CommandContext(t.Context(), binary(), "match", "find", "--bot", "--home", home, "--to", s.url,
		"--competition", "checkers", "--as", "Bot", "-o", filepath.Join(t.TempDir(), "match.json"))
	check(t, bot.Start())
	b.await("#table:not([data-state=seating])")
	playOn([]tab{b}, 2)
	b.expectVerified("win")
	check(t, bot.Wait())
}

// playHalf has the shepherd find the wolf after one kill. The half begins after so many actions.
func playHalf(wolf, shepherd tab, actions int, afterHiding func()) {
	const disguise, victim = 5, 6
	wolf.awaitMove(actions)
	wolf.click(fmt.Sprintf(`#board .choosable[data-click*='"secret":{"sheep":%d}']`, disguise))
	wolf.await("#board .chosen")
	wolf.click("#hide")
	wolf.awaitMove(actions + 1)
	afterHiding()
	wolf.awaitMove(actions + 1)
	wolf.choose("sheep", victim)
	shepherd.awaitMove(actions + 2)
	shepherd.choose("sheep", disguise)
}

func TestChromiumPlaysWolf(t *testing.T) {
	s, lobby := newCompetition(t, "wolf", longClock, "")
	first, second := pair(t, lobby)
	// The page's own thread must go on drawing while a proof is made.
	first.eval(`new MutationObserver(() => {
		const {value} = document.getElementById("progress-bar");
		const isProving = document.getElementById("progress-task").textContent.startsWith("Proving");
		if (isProving && value > 0 && value < 0.9) window.sawProgress = true;
	}).observe(document.getElementById("progress"), {attributes: true, subtree: true})`)

	playHalf(first, second, 0, func() {
		if first.eval("window.sawProgress") != "true" {
			t.Error("the page showed no progress of its proof")
		}
		// The secret outlasts a reload.
		first.do(chromedp.Reload())
	})
	const actionsInHalf = 4
	playHalf(second, first, actionsInHalf, func() {
		second.screenshot("hidden")
		s.kill()
		s.restart()
	})
	first.expectVerified("draw")
	second.expectVerified("draw")
	s.expectOneResult("wolf")
}

func TestChromiumSeesATimeout(t *testing.T) {
	// The clock runs for seats and consents too, so it must be long enough for those on a busy machine.
	s, lobby := newCompetition(t, "checkers", "15s", "")
	black, white := pair(t, lobby)
	black.slide(0, 11, 15)
	black.expectVerified("You win")
	white.expectVerified("wins")
	white.awaitText("#log", "timed out")
	s.expectOneResult("checkers")
}

func TestChromiumPlaysArkanoidByKeys(t *testing.T) {
	s, lobby := newCompetition(t, "arkanoid", longClock, "")
	b := newVisitor(t, lobby, "Ada")
	b.click("#find")
	b.click("#choices [data-kind=start]")
	b.await("#choices [data-kind=play]")

	// With the paddle held against the wall, the ball is soon lost.
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "ArrowLeft"}))
	b.expectVerified("")
	b.screenshot("end")
	s.expectOneResult("arkanoid")

	table := b.eval("location.pathname.split('/').at(-1)")
	_, file := s.get("/v1/tables/" + table + "/match")
	if !strings.Contains(strings.Join(strings.Fields(file), ""), `"ticks":[-`) {
		t.Errorf("the key did not move the paddle to the left: %s", file)
	}
}
