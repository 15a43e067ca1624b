package server

import (
	"bytes"
	"net/http"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
)

func (s *Server) handIn(w http.ResponseWriter, r *http.Request, body []byte) error {
	var match game.Digest
	if err := readPath(r, "match", &match); err != nil {
		return err
	}
	file, err := readBounded(body, jobs.MaxActions, game.ReadMatch)
	if err != nil {
		return err
	}
	s.limits.chargeReplay(r, len(file.Actions))
	result, err := s.board.HandIn(r.PathValue("id"), match, file)
	return replyOK(w, result, err)
}

func (s *Server) matchFile(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	var history game.Digest
	if err := readPath(r, "history", &history); err != nil {
		return err
	}
	file, err := s.board.MatchFile(r.PathValue("id"), match, history)
	if err != nil {
		return err
	}
	download(w, history.String()+".json", jsonType, file)
	return nil
}

func (s *Server) uphold(w http.ResponseWriter, r *http.Request, body []byte) error {
	var match game.Digest
	if err := readPath(r, "match", &match); err != nil {
		return err
	}
	decision, err := readJSON[competition.Decision](bytes.NewReader(body))
	if err != nil {
		return err
	}
	result, err := s.board.Uphold(r.PathValue("id"), match, decision)
	return replyOK(w, result, err)
}
