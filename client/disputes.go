package client

import (
	"context"
	"fmt"
	"net/http"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

// HandIn gives the server the file of a disputed match, and so makes that file public.
// The server must have a proof with the file's winner. A file with another winner than
// the result's suspends it, and with a file from each side the server rules if it can.
// To repeat it is harmless.
func (c *Client) HandIn(ctx context.Context, id string, match game.Digest, m *game.Match) (competition.Result, error) {
	file, err := m.Marshal()
	if err != nil {
		return competition.Result{}, err
	}
	return fetch(ctx, c, post(c.resultRoute(id, match, "files"), file), decode[competition.Result])
}

// MatchFile downloads one of a result's files, without replaying it.
func (c *Client) MatchFile(ctx context.Context, id string, match, history game.Digest) (*game.Match, error) {
	return fetch(ctx, c, get(c.resultRoute(id, match, "files", history.String())), game.ReadMatch)
}

// DisputeProof downloads the proof of a result's dispute, counting from 1, without
// verifying it.
func (c *Client) DisputeProof(ctx context.Context, id string, match game.Digest, n int) (*aggregator.Proof, error) {
	url := fmt.Sprintf("%s?dispute=%d", c.resultRoute(id, match, "proof"), n)
	return fetch(ctx, c, get(url), aggregator.ReadProof)
}

// Uphold rules on a match, which then counts even if it was void. Only a disputed match
// can be given another result than its proof's. It takes the admin token.
func (c *Client) Uphold(
	ctx context.Context, id string, match game.Digest, decision competition.Decision,
) (competition.Result, error) {
	return exchange[competition.Result](ctx, c, http.MethodPut, c.resultRoute(id, match, "ruling"), decision)
}
