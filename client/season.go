package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rollup"
)

// Season downloads a competition's newest season proof, without verifying it. If there is none yet, the server
// may take that as the request to start one.
func (c *Client) Season(ctx context.Context, id string) (*rollup.Proof, error) {
	response, err := c.send(ctx, get(c.route("competitions", id, "season")))
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return rollup.ReadProof(response.Body) // It has its own limit, which is above that of other answers.
}

// SeasonCounts says how far a competition's season proof reaches.
func (c *Client) SeasonCounts(ctx context.Context, id string) (rollup.Counts, error) {
	return fetch(ctx, c, get(c.route("competitions", id, "season", "counts")), decode[rollup.Counts])
}

// KeptSeason is like [Client.Season], but starts nothing, and returns nil if there is none.
func (c *Client) KeptSeason(ctx context.Context, id string) (*rollup.Proof, error) {
	_, err := c.SeasonCounts(ctx, id)
	if refusal, isRefusal := errors.AsType[*Error](err); isRefusal && refusal.Code == httpapi.CodeNotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return c.Season(ctx, id)
}

// SeasonEntries returns the first so many matches of a competition's season proof, or all if there are fewer.
func (c *Client) SeasonEntries(ctx context.Context, id string, count int) ([]rollup.Entry, error) {
	route := c.route("competitions", id, "season", "matches")
	var entries []rollup.Entry
	for len(entries) < count {
		query := fmt.Sprintf("?offset=%d&limit=%d", len(entries), min(httpapi.MaxPage, count-len(entries)))
		page, err := fetch(ctx, c, get(route+query), decode[httpapi.EntryPage])
		if err != nil || len(page.Matches) == 0 {
			return entries, err
		}
		entries = append(entries, page.Matches...)
	}
	return entries, nil
}

// PlayerReceipt downloads the receipt of a player's row in a season proof, without verifying it.
func (c *Client) PlayerReceipt(ctx context.Context, id string, key action.PublicKey) (*rollup.Receipt, error) {
	return fetch(ctx, c, get(c.route("competitions", id, "season", "players", key.String())), rollup.ReadReceipt)
}

// MatchReceipt is like [Client.PlayerReceipt] for a match.
func (c *Client) MatchReceipt(ctx context.Context, id string, match game.Digest) (*rollup.Receipt, error) {
	return fetch(ctx, c, get(c.route("competitions", id, "season", "matches", match.String())), rollup.ReadReceipt)
}
