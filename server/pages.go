package server

import (
	"math"
	"net/http"
	"regexp"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/server/internal/web"
)

const resultsOnPage = 25

var (
	// pageOffsetParam leaves room for the offset in the link to the next page.
	pageOffsetParam = intParam{name: "offset", most: math.MaxInt32 - defaultPage}
	// afterPattern fits every place in a list of results.
	afterPattern = regexp.MustCompile(`^[0-9a-f]*$`)
)

// pages lists the routes for browsers.
func (s *Server) pages() []route {
	return []route{
		{"GET /{$}", anyone, s.homePage},
		{"GET /about", anyone, aboutPage},
		{"GET /style.css", anyone, styleSheet},
		{"GET /static/{file}", anyone, staticFile},
		{"GET /competitions/{id}", anyone, s.competitionPage},
		{"GET /competitions/{id}/players/{key}", anyone, s.playerPage},
		{"GET /competitions/{id}/matches/{match}", anyone, withMatch(s.resultPage)},
		{"GET /competitions/{id}/play", anyone, s.lobbyPage},
		{"GET /competitions/{id}/tables/{table}", anyone, s.tablePage},
		{"GET /competitions/{id}/tables/{table}/watch", anyone, s.watchPage},
		{"GET /matches/{match}", Prover, withMatch(s.jobPage)},
	}
}

func styleSheet(w http.ResponseWriter, r *http.Request) error { return web.Static(w, r, "style.css") }

func staticFile(w http.ResponseWriter, r *http.Request) error {
	return web.Static(w, r, r.PathValue("file"))
}

func aboutPage(w http.ResponseWriter, _ *http.Request) error {
	return web.Render(w, http.StatusOK, web.AboutPage{})
}

func (s *Server) homePage(w http.ResponseWriter, r *http.Request) error {
	var all []web.Competition
	for _, c := range s.board.Competitions() {
		shown, err := s.withRules(r, c)
		if err != nil {
			return err
		}
		all = append(all, shown)
	}
	return web.Render(w, http.StatusOK, web.NewHomePage(all))
}

// withRules returns a competition for a page that names no player.
func (s *Server) withRules(r *http.Request, c competition.Competition) (web.Competition, error) {
	g, err := s.Games.Find(c.Game, c.RulesVersion)
	return web.Competition{Competition: c, Rules: g, Address: s.origin(r)}, err
}

// shownCompetition returns all that a page says of a competition.
func (s *Server) shownCompetition(r *http.Request, id string) (web.Competition, error) {
	c, err := s.board.Competition(id)
	if err != nil {
		return web.Competition{}, err
	}
	names, err := s.board.Names(id)
	if err != nil {
		return web.Competition{}, err
	}
	shown, err := s.withRules(r, c)
	shown.Names = web.NewNames(names, c.Successors())
	return shown, err
}

func (s *Server) competitionPage(w http.ResponseWriter, r *http.Request) error {
	c, err := s.shownCompetition(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	page := web.CompetitionPage{Competition: c, PageSize: defaultPage}
	page.Offset, err = pageOffsetParam.read(r)
	if err != nil {
		return httpapi.Errorf(httpapi.CodeUsage, "offset is a number of rows to skip, not %.40q", r.FormValue("offset"))
	}
	page.Table, err = s.board.Standings(c.ID, page.Offset, defaultPage)
	if err != nil {
		return err
	}
	if page.Offset > 0 && page.Offset >= page.Table.Players {
		rows := english.Plural(page.Table.Players, "row", "")
		return httpapi.Errorf(httpapi.CodeNotFound, "the table has %s, so none comes after row %d", rows, page.Offset)
	}
	page.Results, err = s.feed(r, c.ID, nil)
	if err != nil {
		return err
	}
	page.Live = s.relay.List(c.ID, nil)
	page.Waiting = s.lobby.Waiting(c.ID)
	page.KeepsSeasons = s.Seasons.Every > 0
	// The one failure is that there is no season proof.
	if season, err := s.seasons.Season(c.ID); err == nil {
		page.Season = new(season.Counts())
	}
	return web.Render(w, http.StatusOK, page)
}

func (s *Server) playerPage(w http.ResponseWriter, r *http.Request) error {
	c, err := s.shownCompetition(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	var key action.PublicKey
	if err := readPath(r, "key", &key); err != nil {
		return err
	}
	key = c.Successors().Of(key)
	page := web.PlayerPage{Competition: c, PageSize: defaultPage}
	page.Player, err = s.board.Player(c.ID, key)
	if err != nil {
		return err
	}
	page.Results, err = s.feed(r, c.ID, &key)
	if err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, page)
}

// feed returns the results that a request asks for, of one player or with nil of all.
func (s *Server) feed(r *http.Request, id string, player *action.PublicKey) (web.Feed, error) {
	after := r.URL.Query().Get("after")
	if !afterPattern.MatchString(after) {
		return web.Feed{}, httpapi.Errorf(httpapi.CodeUsage, "%.40q is no place in the list of results", after)
	}
	results, err := s.board.Results(id, player, after, resultsOnPage)
	return web.Feed{ResultPage: results, IsOlder: after != ""}, err
}
