package client

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

// MaxPage is the most rows that a server gives in one answer.
const MaxPage = 1000

// A Result is a match as a competition holds it. Its summary is of the ending that was
// upheld, or else of the first to arrive.
type Result struct {
	aggregator.Summary
	Evidence
	// History is the hash of the actions that were proved.
	History game.Digest `json:"history"`
	// Voided is when an admin took the result out of the standings, if one did.
	Voided time.Time `json:"voided,omitzero"`
	Void   bool      `json:"void"`
	// Disputes are proofs of other winners, one for each.
	Disputes []Dispute `json:"disputes"`
	// Files are the match files that were handed in to settle them.
	Files []MatchFile `json:"files,omitzero"`
	// Suspended holds while a match file has another winner, and there is no ruling.
	Suspended bool    `json:"suspended"`
	Ruling    *Ruling `json:"ruling,omitzero"`
}

// Counts reports whether the result is in the standings.
func (r Result) Counts() bool { return !r.Void && !r.Suspended }

// CheckCounts returns an [*Error] unless the match counts with this winner.
func (r Result) CheckCounts(winner *int) error {
	agrees := aggregator.SameSeat(r.AsRuled().Winner, winner)
	disputed := func(format string, args ...any) error {
		return Refusal(http.StatusConflict, "dispute", "match %s %s", r.Match, fmt.Sprintf(format, args...))
	}
	switch {
	case r.Void && agrees:
		return ineligible("void", "match %s has been voided", r.Match)
	case r.Void:
		return disputed("has another ending, and has been voided; an admin can uphold either")
	case r.Suspended:
		return disputed("has two endings, and neither counts until a ruling")
	case agrees:
		return nil
	case r.Ruling != nil:
		return disputed("has another result, by the %s's ruling: %s", r.Ruling.By, r.Ruling.Reason)
	}
	return disputed("has another result; this proof is kept, and to contest that result, submit the match file")
}

// AsRuled returns the summary with the winner that counts, which a ruling may have
// given to a side that has no proof of winning.
func (r Result) AsRuled() aggregator.Summary {
	summary := r.Summary
	if r.Ruling != nil {
		summary.Winner = r.Ruling.Winner
	}
	return summary
}

// Evidence names a proof file that a server keeps.
type Evidence struct {
	// Proof is the file's SHA-256. The matches of a tournament proof share one.
	Proof    keys.Digest `json:"proof"`
	Received time.Time   `json:"received"`
}

// A Receipt answers an upload.
type Receipt struct {
	// Counted is how many matches the upload added to the standings.
	Counted int       `json:"counted"`
	Matches []Verdict `json:"matches"`
}

// A Verdict is what became of one match of an upload.
type Verdict struct {
	Match game.Digest `json:"match"`
	// Status is what a proof of this match alone would get: 201 if it is counted,
	// 200 if it already was, and otherwise that of Error.
	Status int    `json:"status"`
	Error  *Error `json:"error,omitzero"`
}

// Submit uploads a game or tournament proof. A game that does not count is an
// [*Error], while a tournament's are named in the receipt. To repeat it is harmless.
func (c *Client) Submit(ctx context.Context, id string, proof *aggregator.Proof) (Receipt, error) {
	file, err := proof.Marshal()
	if err != nil {
		return Receipt{}, err
	}
	return fetch(ctx, c, request{method: http.MethodPost, url: c.path("competitions", id, "proofs"), body: file}, decode[Receipt])
}

// A ResultPage is some of a competition's results, newest first.
type ResultPage struct {
	Matches []Result `json:"matches"`
	// Next is the "after" that gives the following page, if there is one.
	Next string `json:"next,omitzero"`
}

// Results yields every result of a competition, whether it counts or not, newest first.
// An error is the last thing that it yields.
func (c *Client) Results(ctx context.Context, id string) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		for after := ""; ; {
			query := fmt.Sprintf("?limit=%d&after=%s", MaxPage, url.QueryEscape(after))
			page, err := fetch(ctx, c, get(c.path("competitions", id, "matches")+query), decode[ResultPage])
			if err != nil {
				yield(Result{}, err)
				return
			}
			for _, result := range page.Matches {
				if !yield(result, nil) {
					return
				}
			}
			if page.Next <= after {
				return
			}
			after = page.Next
		}
	}
}

// Result returns what a competition holds of one match.
func (c *Client) Result(ctx context.Context, id string, match game.Digest) (Result, error) {
	return fetch(ctx, c, get(c.path("competitions", id, "matches", match.String())), decode[Result])
}

// Proof downloads the proof of a result, without verifying it.
func (c *Client) Proof(ctx context.Context, id string, match game.Digest) (*aggregator.Proof, error) {
	return fetch(ctx, c, get(c.path("competitions", id, "matches", match.String(), "proof")), aggregator.ReadProof)
}

// Void takes a result out of the standings. It takes the admin token.
func (c *Client) Void(ctx context.Context, id string, match game.Digest) (Result, error) {
	return fetch(ctx, c, request{method: http.MethodDelete, url: c.path("competitions", id, "matches", match.String())}, decode[Result])
}

// Unvoid undoes [Client.Void]. It takes the admin token.
func (c *Client) Unvoid(ctx context.Context, id string, match game.Digest) (Result, error) {
	url := c.path("competitions", id, "matches", match.String(), "void")
	return fetch(ctx, c, request{method: http.MethodDelete, url: url}, decode[Result])
}

// Standings are a competition's table, or a page of it.
type Standings struct {
	Standings []standings.Rated `json:"standings"`
	// Players is the length of the whole table, and Counted the number of its results.
	Players int `json:"players"`
	Counted int `json:"counted"`
	// Suspended are the disputed matches that are out of the table until a ruling.
	Suspended []game.Digest `json:"suspended"`
}

// Standings returns a competition's whole table.
func (c *Client) Standings(ctx context.Context, id string) (all Standings, err error) {
	for {
		query := fmt.Sprintf("?limit=%d&offset=%d", MaxPage, len(all.Standings))
		page, err := fetch(ctx, c, get(c.path("competitions", id, "standings")+query), decode[Standings])
		if err != nil {
			return Standings{}, err
		}
		all = Standings{append(all.Standings, page.Standings...), page.Players, page.Counted, page.Suspended}
		if len(page.Standings) == 0 || len(all.Standings) >= all.Players {
			return all, nil
		}
	}
}

// A Player is a standing, with the player's record against each opponent.
type Player struct {
	standings.Rated
	Opponents []standings.Opponent `json:"opponents"`
}

// Player returns one player's record.
func (c *Client) Player(ctx context.Context, id string, key action.PublicKey) (Player, error) {
	return fetch(ctx, c, get(c.path("competitions", id, "players", key.String())), decode[Player])
}
