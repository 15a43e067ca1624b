package server

import (
	"bytes"
	"net/http"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
)

// putPlayer adds a player to a roster, or renames one who is on it.
func (s *Server) putPlayer(w http.ResponseWriter, r *http.Request, body []byte) error {
	var key action.PublicKey
	if err := readPath(r, "key", &key); err != nil {
		return err
	}
	named, err := readJSON[httpapi.PlayerName](bytes.NewReader(body))
	if err != nil {
		return err
	}
	id := r.PathValue("id")
	isNew, err := s.board.PutPlayer(id, competition.Entrant{Name: named.Name, Key: key})
	if err != nil {
		return err
	}
	player, err := s.board.Player(id, key)
	if err != nil || !isNew {
		return replyOK(w, player, err)
	}
	return reply(w, http.StatusCreated, player)
}

func (s *Server) removePlayer(w http.ResponseWriter, r *http.Request) error {
	var key action.PublicKey
	if err := readPath(r, "key", &key); err != nil {
		return err
	}
	removed, err := s.board.RemovePlayer(r.PathValue("id"), key)
	return replyOK(w, removed, err)
}

func (s *Server) movePlayer(w http.ResponseWriter, r *http.Request, body []byte) error {
	var from action.PublicKey
	if err := readPath(r, "key", &from); err != nil {
		return err
	}
	to, err := readJSON[httpapi.PlayerKey](bytes.NewReader(body))
	if err != nil {
		return err
	}
	id := r.PathValue("id")
	if err := s.board.MovePlayer(id, from, to.Key); err != nil {
		return err
	}
	player, err := s.board.Player(id, to.Key)
	return replyOK(w, player, err)
}
