package client

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"strings"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

// Results yields every result of a competition, whether it counts or not, newest first.
// An error is the last thing that it yields.
func (c *Client) Results(ctx context.Context, id string) iter.Seq2[competition.Result, error] {
	route := c.route("competitions", id, "matches")
	return func(yield func(competition.Result, error) bool) {
		after := ""
		for {
			query := fmt.Sprintf("?limit=%d&after=%s", httpapi.MaxPage, url.QueryEscape(after))
			page, err := fetch(ctx, c, get(route+query), decode[httpapi.ResultPage])
			if err != nil {
				yield(competition.Result{}, err)
				return
			}
			for _, result := range page.Matches {
				if !yield(result, nil) {
					return
				}
			}
			// The last page has no Next. One that does not advance would repeat for ever.
			if page.Next <= after {
				return
			}
			after = page.Next
		}
	}
}

// FindResults returns the results of the matches whose IDs start with a prefix, newest first.
func (c *Client) FindResults(ctx context.Context, id, prefix string) ([]competition.Result, error) {
	var found []competition.Result
	for result, err := range c.Results(ctx, id) {
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(result.Match.String(), prefix) {
			found = append(found, result)
		}
	}
	return found, nil
}

// Result returns what a competition holds of one match.
func (c *Client) Result(ctx context.Context, id string, match game.Digest) (competition.Result, error) {
	return fetch(ctx, c, get(c.resultRoute(id, match)), decode[competition.Result])
}

// Proof downloads the proof of a result, without verifying it.
func (c *Client) Proof(ctx context.Context, id string, match game.Digest) (*aggregator.Proof, error) {
	return fetch(ctx, c, get(c.resultRoute(id, match, "proof")), aggregator.ReadProof)
}

// Void takes a result out of the standings. It takes the admin token.
func (c *Client) Void(ctx context.Context, id string, match game.Digest) (competition.Result, error) {
	return fetch(ctx, c, remove(c.resultRoute(id, match)), decode[competition.Result])
}

// Unvoid undoes [Client.Void]. It takes the admin token.
func (c *Client) Unvoid(ctx context.Context, id string, match game.Digest) (competition.Result, error) {
	return fetch(ctx, c, remove(c.resultRoute(id, match, "void")), decode[competition.Result])
}
