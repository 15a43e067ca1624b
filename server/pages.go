package server

import (
	"cmp"
	"errors"
	"math"
	"net/http"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/web"
)

const (
	resultsOnPage = 25
	// actionsPerRequest are replayed in about the time that an upload takes.
	actionsPerRequest = 16
)

func (s *Server) homePage(w http.ResponseWriter, _ *http.Request) error {
	return web.Render(w, http.StatusOK, web.Home{Competitions: s.board.Competitions()})
}

func (s *Server) league(r *http.Request) (web.League, error) {
	c, err := s.board.Competition(r.PathValue("id"))
	if err != nil {
		return web.League{}, err
	}
	names, err := s.board.Names(c.ID)
	return web.NewLeague(c, names), err
}

func (s *Server) competitionPage(w http.ResponseWriter, r *http.Request) (err error) {
	page := web.Competition{PageSize: defaultPage}
	var errs [4]error
	page.League, errs[0] = s.league(r)
	page.Offset, errs[1] = fromQuery(r, "offset", 0, 0, math.MaxInt32-defaultPage)
	page.Table, errs[2] = s.board.Standings(page.ID, page.Offset, defaultPage)
	page.Results, errs[3] = s.board.Results(page.ID, nil, r.URL.Query().Get("after"), resultsOnPage)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, page)
}

func (s *Server) playerPage(w http.ResponseWriter, r *http.Request) error {
	page := web.Player{PageSize: defaultPage}
	var errs [4]error
	var key action.PublicKey
	page.League, errs[0] = s.league(r)
	key, errs[1] = fromPath[action.PublicKey](r, "key")
	page.Player, errs[2] = s.board.Player(page.ID, key)
	page.Results, errs[3] = s.board.Results(page.ID, &key, r.URL.Query().Get("after"), resultsOnPage)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, page)
}

// resultPage is the only public view of a job's actions. It shows them only while
// the match counts, and only if they are the very ones that were proved.
func (s *Server) resultPage(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	league, err := s.league(r)
	if err != nil {
		return err
	}
	result, err := s.board.Result(league.ID, match)
	if err != nil {
		return err
	}
	page := web.Result{League: league, Result: result}
	if result.Counts() {
		replay, err := s.replay(r, league, match)
		if refusal, ok := errors.AsType[*client.Error](err); err != nil && (!ok || refusal.Status != http.StatusNotFound) {
			return err
		}
		if err == nil && replay.History == result.History {
			page.Replay = replay
		}
	}
	return web.Render(w, http.StatusOK, page)
}

func (s *Server) jobPage(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	replay, err := s.replay(r, web.League{}, match)
	if err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, web.Job{Replay: replay})
}

func (s *Server) replay(r *http.Request, league web.League, match game.Digest) (*web.Replay, error) {
	step, err := fromQuery(r, "step", jobs.MaxActions, 0, jobs.MaxActions)
	if err != nil {
		return nil, err
	}
	done, err := s.limits.takeTurn(r)
	if err != nil {
		return nil, err
	}
	defer done()
	replay, err := s.queue.Replay(match, step)
	if err != nil {
		return nil, err
	}
	s.limits.charge(r, replay.Replayed/actionsPerRequest)
	return web.NewReplay(league, replay), nil
}
