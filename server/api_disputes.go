package server

import (
	"bytes"
	"net/http"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
)

func (s *Server) handIn(w http.ResponseWriter, r *http.Request, body []byte) error {
	match, err := fromPath[game.Digest](r, "match")
	if err != nil {
		return err
	}
	file, err := readBounded(body, jobs.MaxActions, game.ReadMatch)
	if err != nil {
		return err
	}
	s.limits.charge(r, len(file.Actions)/actionsPerRequest)
	result, err := s.board.HandIn(r.PathValue("id"), match, file)
	return replyOK(w, result, err)
}

func (s *Server) matchFile(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	history, err := fromPath[game.Digest](r, "history")
	if err != nil {
		return err
	}
	file, err := s.board.MatchFile(r.PathValue("id"), match, history)
	if err == nil {
		download(w, history.String()+".json", "application/json", file)
	}
	return err
}

func (s *Server) uphold(w http.ResponseWriter, r *http.Request, body []byte) error {
	match, err := fromPath[game.Digest](r, "match")
	if err != nil {
		return err
	}
	decision, err := read[client.Decision](bytes.NewReader(body))
	if err != nil {
		return err
	}
	result, err := s.board.Uphold(r.PathValue("id"), match, decision)
	return replyOK(w, result, err)
}
