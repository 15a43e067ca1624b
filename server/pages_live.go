package server

import (
	"net/http"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/internal/web"
)

func (s *Server) lobbyPage(w http.ResponseWriter, r *http.Request) error {
	c, err := s.shownCompetition(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	if !c.ServerReferees {
		const message = "this server does not referee %s, so its matches are played by file, from the command line"
		return httpapi.Errorf(httpapi.CodeNotFound, message, c.ID)
	}
	return web.Render(w, http.StatusOK, web.PlayPage{Competition: c, IsInvited: r.URL.Query().Has("invitation")})
}

// tablePage says nothing of the match. Its script follows that with the player's own pass.
func (s *Server) tablePage(w http.ResponseWriter, r *http.Request) error {
	c, id, err := s.shownTable(r)
	if err != nil {
		return err
	}
	return web.Render(w, http.StatusOK, web.PlayPage{Competition: c, Table: &id})
}

// watchPage shows only a table that the relay would show to anyone.
func (s *Server) watchPage(w http.ResponseWriter, r *http.Request) error {
	c, id, err := s.shownTable(r)
	if err != nil {
		return err
	}
	page := web.WatchPage{Competition: c}
	page.Table, page.Stage, err = s.relay.Snapshot(id, nil)
	if err != nil {
		return err
	}
	if page.Table.Offer.Competition != c.ID {
		return httpapi.Errorf(httpapi.CodeNotFound, "%s has no table %x", c.ID, id)
	}
	if !page.Table.HasBegun() {
		return web.Render(w, http.StatusOK, page)
	}
	start, err := page.Table.Match.Setup.Begin(s.Games)
	if err != nil {
		return err
	}
	replay, err := s.replayAsked(r, start.Match())
	if err != nil {
		return err
	}
	if replay != nil {
		page.Replay = web.NewReplay(c.Names, replay)
	}
	return web.Render(w, http.StatusOK, page)
}

// shownTable returns the competition and the table that a request's path names.
func (s *Server) shownTable(r *http.Request) (c web.Competition, id wire.TableID, err error) {
	text := r.PathValue("table")
	if id.UnmarshalText([]byte(text)) != nil {
		return c, id, httpapi.Errorf(httpapi.CodeNotFound, "there is no table %.70q", text)
	}
	c, err = s.shownCompetition(r, r.PathValue("id"))
	return c, id, err
}
