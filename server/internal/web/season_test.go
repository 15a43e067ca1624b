package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rules/checkers"
	"github.com/turnfold/turnfold/standings"
)

func TestACompetitionSaysHowFarItsSeasonProofReaches(t *testing.T) {
	page := CompetitionPage{Competition: Competition{Rules: checkers.Game}}
	page.ID = "cup"
	page.Game = checkers.Game.Name
	page.Rank = standings.ByRating
	page.Table.Counted = 9
	text := func() string {
		w := httptest.NewRecorder()
		if err := Render(w, http.StatusOK, page); err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(w.Body.String()), " ")
	}
	if strings.Contains(text(), "season") {
		t.Error("a server that keeps no season proof speaks of one")
	}
	page.KeepsSeasons = true
	if !strings.Contains(text(), `href="/v1/competitions/cup/season" rel="nofollow"`) {
		t.Error("there is no way to ask for the first proof")
	}
	page.Season = &rollup.Counts{Matches: 7, Voids: 1, Rounds: 2}
	const want = "reaches 7 matches, with 1 void and 0 rulings, after 2 rounds. The table above counts 9 matches."
	if got := text(); !strings.Contains(got, want) || !strings.Contains(got, "season.js") {
		t.Errorf("the page is %s", got)
	}
}
