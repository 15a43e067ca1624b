package server

import (
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
)

func (s *Server) postMatch(w http.ResponseWriter, _ *http.Request, body []byte) error {
	m, err := readBounded(body, jobs.MaxActions, game.ReadMatch)
	if err != nil {
		return err
	}
	job, isNew, err := s.queue.Post(m)
	return replyWithJob(w, job, isNew, err)
}

// postActions takes one signed action, or a list of them.
func (s *Server) postActions(w http.ResponseWriter, r *http.Request, body []byte) error {
	var match game.Digest
	if err := readPath(r, "match", &match); err != nil {
		return err
	}
	if jsontext.Value(body).Kind() == '{' {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	actions, err := readBounded(body, jobs.MaxActions, readJSON[[]action.Signed])
	if err != nil {
		return err
	}
	job, isNew, err := s.queue.Extend(match, actions)
	return replyWithJob(w, job, isNew, err)
}

// replyWithJob takes the results of a post, and answers 202 if anything in it was new.
func replyWithJob(w http.ResponseWriter, job httpapi.Job, isNew bool, err error) error {
	if err != nil || !isNew {
		return replyOK(w, job, err)
	}
	w.Header().Set("Location", "/v1/matches/"+job.Match.String())
	return reply(w, http.StatusAccepted, job)
}

func (s *Server) job(w http.ResponseWriter, _ *http.Request, match game.Digest) error {
	job, err := s.queue.Job(match)
	return replyOK(w, job, err)
}

func (s *Server) jobProof(w http.ResponseWriter, _ *http.Request, match game.Digest) error {
	proof, err := s.queue.Proof(match)
	if err != nil {
		return err
	}
	file, err := proof.Marshal()
	if err != nil {
		return err
	}
	download(w, match.String()+".json", jsonType, string(file))
	return nil
}
