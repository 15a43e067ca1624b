package server

import (
	"math"
	"net/http"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/web"
)

// resultPage shows a job's actions only while the match counts, and only if they are the
// very ones that were proved.
func (s *Server) resultPage(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	c, err := s.shownCompetition(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	result, err := s.board.Result(c.ID, match)
	if err != nil {
		return err
	}
	page := web.ResultPage{Competition: c, Result: result}
	if !result.Counts() {
		return web.Render(w, http.StatusOK, page)
	}
	replay, err := s.replayAsked(r, match)
	if err != nil {
		return err
	}
	if replay != nil && replay.Last.State().History.Element() == result.History {
		page.Replay = web.NewReplay(c.Names, replay)
	}
	return web.Render(w, http.StatusOK, page)
}

func (s *Server) jobPage(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	job, err := s.queue.Job(match)
	if err != nil {
		return err
	}
	replay, err := s.replayJob(r, job)
	if err != nil {
		return err
	}
	var page web.JobPage
	context := replay.Last.Setup().Context
	c, err := s.shownCompetition(r, competition.IDOf(context))
	if err == nil && c.Context == context {
		page.Competition = c
		_, err = s.board.Result(c.ID, match)
		page.HasResult = err == nil
	}
	if err != nil && !httpapi.HasCode(err, httpapi.CodeNotFound) {
		return err
	}
	page.Replay = web.NewReplay(page.Names, replay)
	return web.Render(w, http.StatusOK, page)
}

// replayAsked is [Server.replayJob], or returns nil if the server does not have the match's actions.
func (s *Server) replayAsked(r *http.Request, match game.Digest) (*jobs.Replay, error) {
	job, err := s.queue.Job(match)
	if httpapi.HasCode(err, httpapi.CodeNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return s.replayJob(r, job)
}

// replayJob returns a job's match at the step that the request names.
func (s *Server) replayJob(r *http.Request, job httpapi.Job) (*jobs.Replay, error) {
	step, err := readStep(r, job)
	if err != nil {
		return nil, err
	}
	if err := s.limits.startWork(r); err != nil {
		return nil, err
	}
	defer s.limits.endWork()
	replay, err := s.queue.Replay(job.Match, step)
	if err != nil {
		return nil, err
	}
	s.limits.chargeReplay(r, replay.Replayed)
	return replay, nil
}

// readStep opens a finished match at its start, and one that goes on at its latest action.
func readStep(r *http.Request, job httpapi.Job) (int, error) {
	asked := r.URL.Query().Get("step")
	if asked == web.LatestStep || (asked == "" && !job.Finished) {
		return math.MaxInt, nil // The match may have more actions by the time that it is replayed.
	}
	return intParam{name: "step", most: job.Actions}.read(r)
}
