package server

import (
	"bytes"
	"net/http"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/internal/lobby"
)

func (s *Server) challenge(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, http.StatusOK, s.challenges.Issue(time.Now()))
}

// A signedRequest is one that its key has signed for this route and competition, and that has not come before.
type signedRequest struct {
	wire.Request
	competition competition.Competition
}

type signedHandler func(http.ResponseWriter, *http.Request, signedRequest) error

func (s *Server) withSigned(purpose wire.Purpose, handle signedHandler) handler {
	return s.limits.withLiveBody(func(w http.ResponseWriter, r *http.Request, body []byte) error {
		c, err := s.board.Competition(r.PathValue("id"))
		if err != nil {
			return err
		}
		request, err := readJSON[wire.Request](bytes.NewReader(body))
		if err != nil {
			return err
		}
		if err := s.challenges.Redeem(request, purpose, c.Context, time.Now()); err != nil {
			return err
		}
		return handle(w, r, signedRequest{Request: request, competition: c})
	})
}

func (s *Server) signUp(w http.ResponseWriter, r *http.Request, signed signedRequest) error {
	id := signed.competition.ID
	if known, err := s.board.Entrant(id, signed.Key); err == nil {
		return s.admit(w, http.StatusOK, id, known)
	}
	if err := s.limits.admitSignup(w, r); err != nil {
		return err
	}
	entrant, isNew, err := s.board.SignUp(id, competition.Entrant{Name: signed.Name, Key: signed.Key})
	if err != nil {
		return err
	}
	if !isNew {
		return s.admit(w, http.StatusOK, id, entrant)
	}
	s.metrics.signups.Inc()
	return s.admit(w, http.StatusCreated, id, entrant)
}

func (s *Server) signIn(w http.ResponseWriter, _ *http.Request, signed signedRequest) error {
	entrant, err := s.board.Entrant(signed.competition.ID, signed.Key)
	if err != nil {
		return err
	}
	return s.admit(w, http.StatusOK, signed.competition.ID, entrant)
}

// admit answers with a player's name and pass.
func (s *Server) admit(w http.ResponseWriter, status int, id string, entrant competition.Entrant) error {
	return reply(w, status, wire.Admission{Name: entrant.Name, Pass: s.passes.Issue(id, entrant.Key)})
}

func (s *Server) enqueue(w http.ResponseWriter, r *http.Request, signed signedRequest) error {
	from := lobby.Client{Address: s.limits.subscriber(r), MaxSeats: s.seatsOfClient()}
	status, err := s.lobby.Enter(signed.competition, signed.Key, signed.Invitation, from)
	return s.replyWithTicket(w, status, err)
}

func (s *Server) awaitTicket(w http.ResponseWriter, r *http.Request) error {
	ctx, end, err := s.startStream(r, asPlayer)
	if err != nil {
		return err
	}
	defer end()
	status, err := s.lobby.Await(ctx, r.PathValue("ticket"))
	return s.replyWithTicket(w, status, err)
}

func (s *Server) leaveQueue(w http.ResponseWriter, r *http.Request) error {
	status, err := s.lobby.Leave(r.PathValue("ticket"))
	return s.replyWithTicket(w, status, err)
}

func (s *Server) replyWithTicket(w http.ResponseWriter, status lobby.Status, err error) error {
	if err != nil {
		return err
	}
	status.Ticket.Pass = s.passes.Issue(status.Competition, status.Player)
	w.Header().Set("Cache-Control", "no-store")
	return reply(w, http.StatusOK, status.Ticket)
}

func (s *Server) tables(w http.ResponseWriter, r *http.Request) error {
	c, err := s.board.Competition(r.PathValue("id"))
	if err != nil {
		return err
	}
	var player *action.PublicKey
	if text := r.URL.Query().Get("player"); text != "" {
		player = new(action.PublicKey)
		if err := player.UnmarshalText([]byte(text)); err != nil {
			return httpapi.Errorf(httpapi.CodeUsage, "player is a key of 64 lower-case hex digits, not %.70q", text)
		}
	}
	return reply(w, http.StatusOK, wire.TableList{Tables: s.relay.List(c.ID, player), Waiting: s.lobby.Waiting(c.ID)})
}
