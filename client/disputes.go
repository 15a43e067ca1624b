package client

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// A Dispute is another valid ending of a match.
type Dispute struct {
	aggregator.Summary
	Evidence
	// History is the hash of the actions that were proved, if the server recorded it.
	History game.Digest `json:"history,omitzero"`
}

// A MatchFile is one history of a disputed match, which the server has replayed.
type MatchFile struct {
	// History is the hash of its actions, by which [Client.MatchFile] finds it.
	History game.Digest `json:"history"`
	game.Outcome
	Received time.Time `json:"received"`
}

// A Ruling says which result a match has.
type Ruling struct {
	// Winner is a seat, or nil for a draw.
	Winner *int      `json:"winner"`
	By     Authority `json:"by"`
	Reason string    `json:"reason"`
	Made   time.Time `json:"made"`
}

// An Authority is who made a ruling.
type Authority string

// The authorities.
const (
	ByServer Authority = "server" // from the signatures in the match files
	ByAdmin  Authority = "admin"  // whose word on a dispute is final
)

// A Decision is an admin's ruling, as it is sent. It has either a Winner or a Draw.
type Decision struct {
	Winner *action.PublicKey `json:"winner,omitzero"`
	Draw   bool              `json:"draw,omitzero"`
	Reason string            `json:"reason"`
}

// HandIn gives the server the file of a disputed match, and so makes that file public.
// The server must have a proof with the file's winner. A file with another winner than
// the result's suspends it, and with a file from each side the server rules if it can.
// To repeat it is harmless.
func (c *Client) HandIn(ctx context.Context, id string, match game.Digest, m *game.Match) (Result, error) {
	file, err := m.Marshal()
	if err != nil {
		return Result{}, err
	}
	url := c.path("competitions", id, "matches", match.String(), "files")
	return fetch(ctx, c, request{method: http.MethodPost, url: url, body: file}, decode[Result])
}

// MatchFile downloads one of a result's files, without replaying it.
func (c *Client) MatchFile(ctx context.Context, id string, match, history game.Digest) (*game.Match, error) {
	url := c.path("competitions", id, "matches", match.String(), "files", history.String())
	return fetch(ctx, c, get(url), game.ReadMatch)
}

// DisputeProof downloads the proof of a result's dispute, counting from 1, without
// verifying it.
func (c *Client) DisputeProof(ctx context.Context, id string, match game.Digest, n int) (*aggregator.Proof, error) {
	url := c.path("competitions", id, "matches", match.String(), "proof") + fmt.Sprint("?dispute=", n)
	return fetch(ctx, c, get(url), aggregator.ReadProof)
}

// Uphold rules on a match, which then counts even if it was void. Only a disputed match
// can be given another result than its proof's. It takes the admin token.
func (c *Client) Uphold(ctx context.Context, id string, match game.Digest, decision Decision) (Result, error) {
	url := c.path("competitions", id, "matches", match.String(), "ruling")
	return exchange[Result](ctx, c, http.MethodPut, url, decision)
}
