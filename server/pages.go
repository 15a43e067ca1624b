package server

import (
	"math"
	"net/http"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/web"
)

const resultsOnPage = 25

var (
	// pageOffsetParam leaves room for the offset in the link to the next page.
	pageOffsetParam = intParam{name: "offset", most: math.MaxInt32 - defaultPage}
	// stepParam shows the last step unless the request names one.
	stepParam = intParam{name: "step", usual: jobs.MaxActions, most: jobs.MaxActions}
)

// pages lists the routes for browsers.
func (s *Server) pages() []route {
	return []route{
		{"GET /{$}", anyone, s.homePage},
		{"GET /style.css", anyone, web.Style},
		{"GET /competitions/{id}", anyone, s.competitionPage},
		{"GET /competitions/{id}/players/{key}", anyone, s.playerPage},
		{"GET /competitions/{id}/matches/{match}", anyone, withMatch(s.resultPage)},
		{"GET /matches/{match}", Prover, withMatch(s.jobPage)},
	}
}

// refusePage answers a browser's request with a page that says why it is refused.
func refusePage(w http.ResponseWriter, _ *http.Request, refusal *httpapi.Error) error {
	return web.Render(w, refusal.Status, web.ProblemPage{Refusal: refusal})
}

func (s *Server) homePage(w http.ResponseWriter, _ *http.Request) error {
	return web.Render(w, http.StatusOK, web.HomePage{Competitions: s.board.Competitions()})
}

func (s *Server) namedCompetition(r *http.Request) (web.NamedCompetition, error) {
	c, err := s.board.Competition(r.PathValue("id"))
	if err != nil {
		return web.NamedCompetition{}, err
	}
	names, err := s.board.Names(c.ID)
	return web.NamedCompetition{Competition: c, PlayerNames: names}, err
}

func (s *Server) competitionPage(w http.ResponseWriter, r *http.Request) error {
	c, err := s.namedCompetition(r)
	if err != nil {
		return err
	}
	page := web.CompetitionPage{NamedCompetition: c, PageSize: defaultPage}
	page.Offset, err = pageOffsetParam.read(r)
	if err != nil {
		return err
	}
	page.Table, err = s.board.Standings(c.ID, page.Offset, defaultPage)
	if err != nil {
		return err
	}
	page.Results, err = s.board.Results(c.ID, nil, r.URL.Query().Get("after"), resultsOnPage)
	if err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, page)
}

func (s *Server) playerPage(w http.ResponseWriter, r *http.Request) error {
	c, err := s.namedCompetition(r)
	if err != nil {
		return err
	}
	var key action.PublicKey
	if err := readPath(r, "key", &key); err != nil {
		return err
	}
	page := web.PlayerPage{NamedCompetition: c, PageSize: defaultPage}
	page.Player, err = s.board.Player(c.ID, key)
	if err != nil {
		return err
	}
	page.Results, err = s.board.Results(c.ID, &key, r.URL.Query().Get("after"), resultsOnPage)
	if err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, page)
}

// resultPage is the only public view of a job's actions. It shows them only while
// the match counts, and only if they are the very ones that were proved.
func (s *Server) resultPage(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	c, err := s.namedCompetition(r)
	if err != nil {
		return err
	}
	result, err := s.board.Result(c.ID, match)
	if err != nil {
		return err
	}
	page := web.ResultPage{NamedCompetition: c, Result: result}
	if !result.Counts() {
		return web.Render(w, http.StatusOK, page)
	}
	replay, err := s.replay(r, c, match)
	switch {
	case httpapi.HasCode(err, httpapi.CodeNotFound):
		// The match was proved elsewhere, so the server does not have its actions.
	case err != nil:
		return err
	case replay.History == result.History:
		page.Replay = replay
	}
	return web.Render(w, http.StatusOK, page)
}

func (s *Server) jobPage(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	replay, err := s.replay(r, web.NamedCompetition{}, match)
	if err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, web.JobPage{Replay: replay})
}

// replay returns a job's match at the step that the request names.
func (s *Server) replay(r *http.Request, c web.NamedCompetition, match game.Digest) (*web.Replay, error) {
	step, err := stepParam.read(r)
	if err != nil {
		return nil, err
	}
	if err := s.limits.startWork(r); err != nil {
		return nil, err
	}
	defer s.limits.endWork()
	replay, err := s.queue.Replay(match, step)
	if err != nil {
		return nil, err
	}
	s.limits.chargeReplay(r, replay.Replayed)
	return web.NewReplay(c, replay), nil
}
