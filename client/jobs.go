package client

import (
	"context"
	"net/http"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
)

// A Job is a match that a server is proving. It and its states are repeated here, so that
// a game server needs to import only this package.
type Job = httpapi.Job

// The states of a job, which [httpapi.JobState] explains.
const (
	Waiting = httpapi.Waiting
	Proving = httpapi.Proving
	Folding = httpapi.Folding
	Done    = httpapi.Done
	Failed  = httpapi.Failed
)

// PostMatch has a match proved, with any number of its actions. To repeat it, with
// the same actions or with more, is harmless. Like all calls about jobs it takes the
// prover token.
func (c *Client) PostMatch(ctx context.Context, m *game.Match) (Job, error) {
	file, err := m.Marshal()
	if err != nil {
		return Job{}, err
	}
	return fetch(ctx, c, post(c.route("matches"), file), decode[Job])
}

// PostActions adds all of some consecutive actions to a match, or none if one is
// illegal. Those that the server already has are harmless.
func (c *Client) PostActions(ctx context.Context, match game.Digest, actions ...action.Signed) (Job, error) {
	return exchange[Job](ctx, c, http.MethodPost, c.route("matches", match.String(), "actions"), actions)
}

// Job returns a match's progress.
func (c *Client) Job(ctx context.Context, match game.Digest) (Job, error) {
	return fetch(ctx, c, get(c.route("matches", match.String())), decode[Job])
}

// JobProof downloads the proof of a job that is [Done], without verifying it.
func (c *Client) JobProof(ctx context.Context, match game.Digest) (*aggregator.Proof, error) {
	return fetch(ctx, c, get(c.route("matches", match.String(), "proof")), aggregator.ReadProof)
}
