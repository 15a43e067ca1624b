package server

import (
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/darts"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

var hostileNames = []string{
	`<script>alert("x")</script><img src=x onerror=alert(1)>`,
	`=HYPERLINK("http://x","y");+1`,
	"\u202e\"',\r\n@a" + strings.Repeat("w", 80),
}

func hostileTerms() competition.Terms {
	terms := cupTerms()
	for i, name := range hostileNames {
		terms.Roster[i].Name = name
	}
	return terms
}

func TestNamesStayText(t *testing.T) {
	s := start(t, nil, t.TempDir())
	must(s.admin.Create(t.Context(), hostileTerms()))
	s.expect(s.upload(finalProof()), "201")
	for _, page := range []string{
		"",
		"/players/" + red.Public().String(),
		"/players/" + blue.Public().String(),
		"/matches/" + idOf(finalMatch()).String(),
	} {
		got := s.ask("GET /competitions/cup"+page, "")
		body := strings.ReplaceAll(got.body, `<script type="module" src="/static/`, "")
		if containsAny(body, "<script", "<img") || !strings.Contains(got.body, "&lt;script&gt;") {
			t.Errorf("the page %q does not show the name as text: %s", page, got.body)
		}
	}
	missing := s.ask("GET /competitions/%3Cscript%3E", "")
	if missing.status != http.StatusNotFound || strings.Contains(missing.body, "<script") {
		t.Errorf("a missing page is %d: %s", missing.status, missing.body)
	}
	table := s.ask("GET /v1/competitions/cup/standings?format=csv", "").body
	rows := must(csv.NewReader(strings.NewReader(table)).ReadAll())
	const defused = `'=HYPERLINK("http://x","y");'+1`
	if len(rows) != 4 || rows[1][1] != hostileNames[0] || rows[2][1] != defused || !containsAny(rows[3][1], "\n'@a") {
		t.Errorf("the CSV is %q", rows)
	}
}

func (s *site) expectNotOnPage(path string, texts ...string) {
	s.Helper()
	if page := s.ask("GET /competitions/cup"+path, "").body; containsAny(page, texts...) {
		s.Errorf("the page %q has one of %q: %s", path, texts, page)
	}
}

func TestCommandsOnPagesHaveTheRealAddress(t *testing.T) {
	s := startCup(t)
	s.expect(s.upload(finalProof()), "201")
	result := "/matches/" + idOf(finalMatch()).String()
	s.expectOnPage("",
		"go install github.com/turnfold/turnfold/cmd/turnfold@latest",
		"turnfold match new --to "+s.url+" --competition cup",
		"turnfold competition audit cup --to "+s.url,
		"It starts at 1500",
	)
	s.expectOnPage(result, s.url+"/v1/keys", s.url+"/v1/competitions/cup"+result+"/proof")
	s.expectNotOnPage("", "URL", "/play\"")
	s.expectNotOnPage(result, "URL", "PROOF")
	// Only a competition that the server referees can be played in a browser.
	s.expect(s.ask("GET /competitions/cup/play", ""), "404")
}

func TestABadQuerySaysWhatIsWrongAndWhereToGo(t *testing.T) {
	held, _ := hold()
	s := startCup(t, held)
	s.expect(s.post(finalMatch()), "202")
	s.expect(s.upload(finalProof()), "201")
	result := "/matches/" + idOf(finalMatch()).String()
	player := "/players/" + red.Public().String()
	const toCup = `href="/competitions/cup"`
	for _, c := range []struct{ path, status, words, link string }{
		{"?offset=5000", "404", "the table has 3 rows", toCup},
		{"?offset=3", "404", "the table has 3 rows", toCup},
		{"?offset=x", "400", "a number of rows to skip", toCup},
		{"?after=zzz", "400", "no place in the list", toCup},
		{"?after=ffff", "200", "none older than that", `href="?#results"`},
		{player + "?after=zzz", "400", "no place in the list", `href="/competitions/cup` + player + `"`},
		{result + "?step=abc", "400", "from 0 to 3,", `href="/competitions/cup` + result + `"`},
		{result + "?step=4", "400", "from 0 to 3,", toCup},
		{"/players/ada", "404", "there is no key", toCup},
		{"/tables/1", "404", "there is no table", toCup},
		{"x", "404", "cupx", toCup},
	} {
		s.expect(s.ask("GET /competitions/cup"+c.path, ""), c.status)
		s.expectOnPage(c.path, c.words, c.link)
		s.expectNotOnPage(c.path, "No results yet")
	}
}

func TestAVoidResultAndASharedNameStandOut(t *testing.T) {
	s := start(t, nil, t.TempDir())
	terms := cupTerms()
	terms.Roster[1].Name = " R\u200bed"
	must(s.admin.Create(t.Context(), terms))
	s.expect(s.upload(finalProof()), "201")
	result := "/matches/" + idOf(finalMatch()).String()
	tagged := fmt.Sprintf(`<bdi>red</bdi> <span class="key">%.10s</span> wins`, red.Public())
	s.expectOnPage("", tagged)
	s.expectOnPage(result, tagged)

	must(s.admin.Void(t.Context(), cup, idOf(finalMatch())))
	s.expectOnPage("", "<s>", "Does not count")
	s.expectNotOnPage("", " wins", "medal")
	s.expectOnPage(result, `<p class="lead" id="void">This result does not count.`)
}

func TestPagesOfScoresAndPlaces(t *testing.T) {
	skipIfShort(t)
	for _, c := range []struct {
		game             *rules.Game
		players          []action.Signer
		onCup, onResults string
	}{
		{darts.Solo, []action.Signer{red}, "Best score", "<bdi>red</bdi> scores 0 and resigns"},
		{darts.Trio, []action.Signer{red, blue, green}, "placed below you", `<td class="n">3rd</td>`},
	} {
		s := start(t, nil, t.TempDir(), func(config *Config) { config.Games = game.Games{c.game} })
		must(keySet.Ensure(t.Context(), keys.ActionCircuit(c.game)))
		terms := cupTerms()
		terms.Game = c.game.Name
		terms.Setups = nil
		must(s.admin.Create(t.Context(), terms))

		seating := game.Seating{Game: c.game, Context: cup, Players: c.players, Referee: referee}
		m := play(must(game.NewHotseat(t.Context(), seating, rand.Reader)), resign(0))
		plan := must(aggregator.NewPlan(s.Games, nil, m, aggregator.Selection{Action: 1}))
		proof := provePlan(plan, executor)
		s.expect(s.upload(proof), "201")
		s.expectOnPage("", c.onCup)
		s.expectNotOnPage("", "Rating")
		s.expectOnPage("/players/"+red.Public().String(), c.onCup)
		s.expectOnPage("/matches/"+proof.Claim.Matches[0].Match.String(), c.onResults)
	}
}

func TestPagesAllowOnlyTheirOwnScripts(t *testing.T) {
	s := startCup(t)
	for _, path := range []string{"/", "/about", "/competitions/cup", "/nothing"} {
		policy := s.ask("GET "+path, "").header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || containsAny(policy, "'unsafe-", "*", ":") {
			t.Errorf("the policy of %s is %q", path, policy)
		}
	}
	script := s.ask("GET /static/replay.js", "")
	if got := script.header.Get("Content-Type"); !strings.Contains(got, "javascript") {
		t.Errorf("a script is served as %q", got)
	}
	s.expect(s.ask("GET /static/replay.js", "", "If-None-Match", script.header.Get("ETag")), "304")
	s.expect(s.ask("GET /static/..%2Ftemplates%2Fplay.html", ""), "404")
}
