package leaderboard

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// Submit verifies a proof, and judges each of its matches. All that the receipt
// says is stored, in one synced write, before it is returned.
func (b *Board) Submit(id string, proof *aggregator.Proof) (client.Receipt, error) {
	l, err := b.league(id)
	if err != nil {
		return client.Receipt{}, err
	}
	if err := (aggregator.Verifier{Games: b.games, Keys: b.keys.Verifier()}).Verify(proof); err != nil {
		return client.Receipt{}, err
	}
	return b.enter(l, proof)
}

// An upload is a verified proof on its way into a league.
type upload struct {
	*Board
	league   *league
	evidence client.Evidence
	writes   []storage.Write
	counted  []aggregator.Summary
	ladder   standings.Ladder // of counted
}

func (b *Board) enter(l *league, proof *aggregator.Proof) (receipt client.Receipt, err error) {
	file, err := proof.Marshal()
	if err != nil {
		return receipt, err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	u := upload{Board: b, league: l, evidence: client.Evidence{Proof: sha256.Sum256(file), Received: time.Now().UTC()}}
	c := l.competition
	if !isPinned(proof, c) {
		c, err = b.pin(c)
		if err != nil {
			return receipt, err
		}
	}
	for _, match := range proof.Claim.Matches {
		verdict := client.Verdict{Match: match.Match}
		verdict.Status, err = u.judge(match)
		if refusal, ok := errors.AsType[*client.Error](err); ok {
			verdict.Status = refusal.Status
			verdict.Error = refusal
		} else if err != nil {
			return client.Receipt{}, err
		}
		receipt.Matches = append(receipt.Matches, verdict)
	}
	receipt.Counted = len(u.counted)
	if u.writes == nil {
		return receipt, nil
	}
	if len(c.Keys) > len(l.competition.Keys) {
		u.writes = append(u.writes, competitions.Put(c.ID, c))
	}
	return receipt, l.commit(b.store, append(u.writes, proofs.Put(u.evidence.Proof.String(), string(file))), func() {
		l.competition = c
		for _, match := range u.counted {
			l.ladder.Add(match)
		}
	})
}

func isPinned(proof *aggregator.Proof, c client.Competition) bool {
	return !slices.ContainsFunc(proof.Statements, func(s aggregator.Statement) bool {
		return !slices.Contains(c.Keys, s.Leaf) || s.IsFold() && !slices.Contains(c.Keys, s.Fold)
	})
}

// judge returns the status of a match that counts, or why it does not. A known
// match comes first, so that a retry gets the same answer after the terms change.
func (u *upload) judge(match aggregator.MatchClaim) (status int, err error) {
	c := u.league.competition
	known, err := results.Get(u.store, resultKey(c.ID, match.Match))
	if err != nil {
		return 0, err
	}
	if known != nil {
		return http.StatusOK, u.compare(*known, match)
	}
	if err := c.CheckOpen(u.evidence.Received); err != nil {
		return 0, err
	}
	if err := c.CheckEligible(u.games, match.Setup); err != nil {
		return 0, err
	}
	a := match.Players[0]
	b := match.Players[1]
	if err := c.CheckPair(u.league.met(a, b) + u.ladder.Between(a, b)); err != nil {
		return 0, err
	}
	result := client.Result{Summary: match.Summary, Evidence: u.evidence, History: match.To.History.Element()}
	u.writes = append(u.writes, results.Put(resultKey(c.ID, match.Match), result))
	for _, player := range []*action.PublicKey{nil, &a, &b} {
		age := fmt.Sprintf("%016x%s", math.MaxInt64-result.Received.UnixNano(), match.Match)
		u.writes = append(u.writes, feeds.Put(feedKey(c.ID, player)+age, match.Match))
	}
	u.counted = append(u.counted, match.Summary)
	u.ladder.Add(match.Summary)
	return http.StatusCreated, nil
}

// compare keeps one proof of each winner. A proof does not show who signed what, so
// by itself it changes no result.
func (u *upload) compare(known client.Result, match aggregator.MatchClaim) error {
	if !isProved(known, match.Winner) {
		if len(known.Disputes) == 0 {
			known.Ruling = nil // it was made before there was another side to hear
		}
		rival := client.Dispute{Summary: match.Summary, Evidence: u.evidence, History: match.To.History.Element()}
		known.Disputes = append(known.Disputes, rival)
		u.writes = append(u.writes, results.Put(resultKey(u.league.competition.ID, match.Match), known))
	}
	return known.CheckCounts(match.Winner)
}
