package server

import (
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/standings"
)

// standoff is drawn as soon as its first player passes.
const standoff = `{"max_turns": 1, "pieces": [
	{"id": 1, "seat": 0, "x": 300, "y": 130, "unit": "archer"},
	{"id": 2, "seat": 1, "x": 300, "y": 410, "unit": "archer"}]}`

// jobAddress has the prover's token as its password.
func (s *site) jobAddress(m *game.Match) string {
	return fmt.Sprint(strings.Replace(s.url, "://", "://any:"+proverToken+"@", 1), "/matches/", idOf(m))
}

// startBusyCup has a draw, a forfeit, an unplayed entrant, and last the final with a dispute. It proves nothing.
func startBusyCup(t *testing.T) *site {
	held, _ := hold()
	s := start(t, nil, t.TempDir(), held)
	terms := cupTerms()
	terms.Setups = append(terms.Setups, jsontext.Value(standoff))
	terms.Roster = append(terms.Roster,
		competition.Entrant{Name: hostileNames[0], Key: stranger.Public()},
		competition.Entrant{Name: hostileNames[2], Key: newKey().Public()},
	)
	must(s.admin.Create(t.Context(), terms))
	s.expect(s.upload(proveFirst(play(seat(stranger, green, withOptions(standoff)), pass(0)))), "201")
	s.expect(s.upload(forfeit(seat(red, green), 1)), "201")
	s.expect(s.upload(finalProof()), "201")
	s.expect(s.upload(forfeit(finalSeats(), 0)), "409 dispute")
	s.expect(s.post(finalMatch()), "202")
	return s
}

// The subtests share one browser, which is slow to start.
func TestPagesInABrowser(t *testing.T) {
	skipIfShort(t)
	tab := openBrowser(t).ctx
	s := startBusyCup(t)
	long := &must(game.Simulation{Game: arena.Game, Seed: 1, Actions: 130}.Play(t.Context(), nil)).Match
	s.expect(s.post(long), "202")

	for _, width := range []int64{360, 1280} {
		check(chromedp.Do(tab, chromedp.EmulateViewport(width, 800)))
		t.Run(fmt.Sprint("tour at ", width), func(t *testing.T) { browser{t, tab}.tour(s, long, width) })
	}
	t.Run("the table is the CSV", func(t *testing.T) { browser{t, tab}.compareWithCSV(s) })
	t.Run("keys step through a long match", func(t *testing.T) { browser{t, tab}.stepWithKeys(s.jobAddress(long)) })
	t.Run("a job's page stays live", func(t *testing.T) { browser{t, tab}.followJob() })
	t.Run("no script", func(t *testing.T) { browser{t, tab}.stepWithoutScript(s) })
}

func (b browser) press(keys string) { check(chromedp.Do(b.ctx, chromedp.KeyEvent(keys))) }

// clickInPlace clicks on what a script handles, so that no page loads.
func (b browser) clickInPlace(selector string) { check(chromedp.Do(b.ctx, chromedp.Click(selector))) }

func (b browser) tour(s *site, long *game.Match, width int64) {
	b.visit(s.url)
	b.inspect("home", width)
	b.click("header a:last-child")
	b.expectText("#ratings", "odds of ten to one")
	b.inspect("about", width)
	b.click(".brand")
	b.click(".game h3 a")
	b.expectText("#standings tbody tr", "red")
	b.expectText("#standings", hostileNames[0])
	b.expectText("#results li:last-child", "Drawn")
	b.inspect("competition", width)
	b.click("#standings tbody tr:first-child a")
	b.expectText("#opponents", "blue")
	b.inspect("player", width)

	b.click("#results li:first-child a")
	b.expectText("#disputes", "blue wins by resignation")
	b.expectText("#narration", "The match begins. It is red’s move.")
	archer := "document.querySelector('svg .mark.seat0').getAttribute('transform')"
	before := b.eval(archer)
	b.clickInPlace("#next")
	b.awaitText("#narration", "red moves archer 1 from (300, 130) to (300, 200)")
	b.expectText(".tree [aria-current]", "moves archer 1")
	if after := b.eval(archer); !strings.Contains(before, "300 130") || !strings.Contains(after, "300 200") {
		b.Errorf("the archer went from %s to %s", before, after)
	}
	b.clickInPlace("#last")
	b.awaitText("#narration", "blue resigns. red wins by resignation.")
	b.inspect("match", width)
	download := b.eval("document.querySelector('#download').pathname")
	if s.ask("GET "+download, "").body != fileOf(finalProof()) {
		b.Errorf("%s is not the proof", download)
	}

	b.visit(s.jobAddress(long) + "?step=39")
	b.expectText(".tree h2", "0 of 130 proved")
	b.inspect("job", width)
	ofWolf := game.Seating{Game: wolf.Game, Players: []action.Signer{red, blue}, Keys: keySet}
	hunt := &must(game.NewHotseat(b.Context(), ofWolf, rand.Reader)).Match
	s.expect(s.post(hunt), "202")
	b.visit(s.jobAddress(hunt))
	b.expectText("#narration", "The match begins")
	b.inspect("wolf", width)
	b.visit(s.url + "/competitions/cup?offset=5000")
	b.inspect("problem", width)
}

func (b browser) compareWithCSV(s *site) {
	b.visit(s.url + "/competitions/cup")
	file := s.ask("GET "+b.eval("document.querySelector('#csv').getAttribute('href')"), "").body
	want := must(csv.NewReader(strings.NewReader(file)).ReadAll())[1:]
	// A page has the key in the name's link, and a dash for an empty cell.
	const read = `[...document.querySelectorAll('#standings tbody tr')].map(row => [...row.cells].flatMap(cell => {
		const link = cell.querySelector('a');
		return link ? [link.textContent, link.pathname.split('/').pop()] : [cell.textContent.replace('–', '')];
	}))`
	got := must(chromedp.Run(b.ctx, chromedp.Evaluate[[][]string](read)))
	for _, row := range got {
		row[1] = standings.Cell(row[1])
	}
	if len(want) != 5 || want[4][0] != "" || !slices.EqualFunc(got, want, slices.Equal) {
		b.Errorf("the page has\n%q\nand the CSV\n%q", got, want)
	}
}

func (b browser) stepWithKeys(address string) {
	b.visit(address)
	b.expectText("#step", "0 of 130")
	check(chromedp.Do(b.ctx, chromedp.Focus("#next")))
	b.press(kb.Enter + kb.Enter + strings.Repeat(kb.ArrowRight, 3))
	b.awaitText("#step", "5 of 130")
	b.press(kb.ArrowLeft)
	b.awaitText("#step", "4 of 130")
	b.expectTrue("document.activeElement.id == 'next' && location.search == '?step=4'")

	// Only the actions around the step are listed, and the list follows it.
	b.expectTrue("document.querySelector('#action-130') == null")
	b.clickInPlace("#last")
	b.awaitText("#step", "130 of 130")
	b.expectText("#action-130[aria-current]", " ")
	b.expectText("#ending", "because")
	b.press(kb.ArrowRight + kb.ArrowLeft)
	b.awaitText("#step", "129 of 130")
	b.expectTrue("document.activeElement.id == 'last' && document.querySelector('#action-1') == null")
}

// followJob keeps one page open while its job fails, recovers, grows, ends and is counted.
func (b browser) followJob() {
	var broken atomic.Bool
	broken.Store(true)
	s := startCup(b.T, func(c *Config) { c.Executor = failingExecutor{executor, &broken} })
	opening := firstActions(finalMatch(), 1)
	s.expect(s.post(opening), "202")
	b.visit(s.jobAddress(opening))
	b.awaitText("#failure", "out of order")
	b.expectText("h1", "red v blue failed")
	b.inspect("failed", 1280)

	b.clickInPlace("#first")
	b.awaitText("#step", "0 of 1")
	b.clickInPlace("#as-text summary")
	s.expect(s.post(opening), "202")
	b.awaitText("#job-state", "proved so far")
	s.expect(s.post(finalMatch()), "202")
	s.await(idOf(opening), client.Done)
	b.awaitText("#job-state", "done")
	s.expect(s.upload(finalProof()), "201")
	b.awaitText("#result", "See its result")

	b.expectText("#step", "0 of 3")
	b.expectTrue("document.querySelector('#as-text').open && document.activeElement.id == 'as-text-summary'")
	b.expectTrue("document.querySelector('[data-refresh], #failure') == null")
	b.click("#result")
	b.expectText(".lead", "red wins by resignation")
}

func (b browser) stepWithoutScript(s *site) {
	disabled := emulation.SetScriptExecutionDisabledParams{Value: true}
	must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, disabled))
	b.visit(fmt.Sprint(s.url, "/competitions/cup/matches/", idOf(finalMatch())))
	b.expectTrue("document.querySelector('#verify').hidden")
	b.click("#next")
	b.expectText("#step", "1 of 3")
	must(chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.Enter)))
	b.expectText("#step", "2 of 3")
}
