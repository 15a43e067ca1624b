package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/standings"
)

// Competitions lists the server's competitions, newest first and without rosters.
func (c *Client) Competitions(ctx context.Context) (httpapi.CompetitionList, error) {
	return fetch(ctx, c, get(c.route("competitions")), decode[httpapi.CompetitionList])
}

// Competition returns one competition.
func (c *Client) Competition(ctx context.Context, id string) (competition.Competition, error) {
	return fetch(ctx, c, get(c.route("competitions", id)), decode[competition.Competition])
}

// Create makes a competition, once the server has made any keys that it needs. It
// takes the admin token.
func (c *Client) Create(ctx context.Context, terms competition.Terms) (competition.Competition, error) {
	return exchange[competition.Competition](ctx, c, http.MethodPost, c.route("competitions"), terms)
}

// Amend changes a competition's terms, for results still to come, once the server has made
// any keys that they need. It takes the admin token.
func (c *Client) Amend(ctx context.Context, id string, patch competition.Patch) (competition.Competition, error) {
	return exchange[competition.Competition](ctx, c, http.MethodPatch, c.route("competitions", id), patch)
}

// Standings returns a competition's whole table.
func (c *Client) Standings(ctx context.Context, id string) (competition.Standings, error) {
	route := c.route("competitions", id, "standings")
	var all competition.Standings
	for {
		query := fmt.Sprintf("?limit=%d&offset=%d", httpapi.MaxPage, len(all.Standings))
		page, err := fetch(ctx, c, get(route+query), decode[competition.Standings])
		if err != nil {
			return competition.Standings{}, err
		}
		all.Standings = append(all.Standings, page.Standings...)
		// A server from before there were other methods does not name this one.
		all.Rank = cmp.Or(page.Rank, standings.ByRating)
		all.Players = page.Players
		all.Counted = page.Counted
		all.Suspended = page.Suspended
		if len(page.Standings) == 0 || len(all.Standings) >= all.Players {
			return all, nil
		}
	}
}

// Player returns one player's record.
func (c *Client) Player(ctx context.Context, id string, key action.PublicKey) (competition.Player, error) {
	return fetch(ctx, c, get(c.route("competitions", id, "players", key.String())), decode[competition.Player])
}

// PutPlayer adds a player to the roster, or renames one who is on it. It takes the admin token.
func (c *Client) PutPlayer(ctx context.Context, id string, e competition.Entrant) (competition.Player, error) {
	route := c.route("competitions", id, "players", e.Key.String())
	return exchange[competition.Player](ctx, c, http.MethodPut, route, httpapi.PlayerName{Name: e.Name})
}

// RemovePlayer takes a player off the roster, and returns who that was. Their results go on counting. It takes the
// admin token.
func (c *Client) RemovePlayer(ctx context.Context, id string, key action.PublicKey) (competition.Entrant, error) {
	return fetch(ctx, c, remove(c.route("competitions", id, "players", key.String())), decode[competition.Entrant])
}

// MovePlayer gives a player's name and record to a key that has no results. It takes the admin token.
func (c *Client) MovePlayer(ctx context.Context, id string, from, to action.PublicKey) (competition.Player, error) {
	route := c.route("competitions", id, "players", from.String(), "key")
	return exchange[competition.Player](ctx, c, http.MethodPut, route, httpapi.PlayerKey{Key: to})
}
