package leaderboard

import (
	"crypto/sha256"
	"net/http"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// Submit verifies a proof, and judges each of its matches. All that the receipt
// says is stored, in one synced write, before it is returned.
func (b *Board) Submit(id string, proof *aggregator.Proof) (httpapi.Receipt, error) {
	return b.SubmitLive(id, proof, time.Time{})
}

// SubmitLive is [Board.Submit] for a match that the server itself started, at a time when the competition was open.
// Play and proving can outlast that, so the result counts even if the competition has closed since.
func (b *Board) SubmitLive(id string, proof *aggregator.Proof, began time.Time) (httpapi.Receipt, error) {
	s, err := b.state(id)
	if err != nil {
		return httpapi.Receipt{}, err
	}
	// A competition that has never accepted merged proofs has no keys under which to verify one.
	c := s.describe()
	if proof.IsMerged() && !c.PinsMergeKeys() {
		if err := c.CheckAcceptsMerged(); err != nil {
			return httpapi.Receipt{}, err
		}
	}
	verifier := aggregator.Verifier{Games: b.games, Keys: b.keys.Verifier()}
	if err := verifier.Verify(proof); err != nil {
		return httpapi.Receipt{}, err
	}
	return b.submitVerified(s, proof, began)
}

// An upload gathers the changes that one verified proof makes to a competition.
type upload struct {
	board    *Board
	state    *state
	evidence competition.Evidence
	isMerged bool
	// began is zero unless the match was played through the server.
	began time.Time

	writes []storage.Write
	// counted are the matches that are new, and pairs tallies them for the limit on each pair.
	counted []aggregator.Summary
	pairs   standings.Ratings
}

func (b *Board) submitVerified(s *state, proof *aggregator.Proof, began time.Time) (httpapi.Receipt, error) {
	file, err := proof.Marshal()
	if err != nil {
		return httpapi.Receipt{}, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()

	c, err := b.pinnedFor(s.competition, proof)
	if err != nil {
		return httpapi.Receipt{}, err
	}
	evidence := competition.Evidence{Proof: sha256.Sum256(file), Received: time.Now().UTC()}
	u := upload{board: b, state: s, evidence: evidence, isMerged: proof.IsMerged(), began: began}
	receipt, err := u.judgeAll(proof.Claim.Matches)
	if err != nil || len(u.writes) == 0 {
		return receipt, err
	}
	hasNewPins := len(c.Keys) > len(s.competition.Keys)
	if hasNewPins {
		u.writes = append(u.writes, s.put(c)...)
	}
	u.writes = append(u.writes, proofFiles.Put(evidence.Proof.String(), string(file)))
	err = s.commit(b.store, u.writes, func() {
		if hasNewPins {
			s.setCompetition(c)
		}
		for _, match := range u.counted {
			s.counted.Add(match)
			s.noteChange(match.Match)
		}
	})
	return receipt, err
}

// pinnedFor returns the competition with every key pinned that a proof rests on, or fails. The key set may
// have gained a fold since they were last pinned.
func (b *Board) pinnedFor(c competition.Competition, proof *aggregator.Proof) (competition.Competition, error) {
	if c.CheckPinned(b.games, proof) == nil {
		return c, nil
	}
	c, err := c.PinnedTo(b.games, b.keys)
	if err != nil {
		return c, err
	}
	return c, c.CheckPinned(b.games, proof)
}

// judgeAll puts each refusal in the receipt, and fails only if the server does.
func (u *upload) judgeAll(claims []aggregator.MatchClaim) (httpapi.Receipt, error) {
	var receipt httpapi.Receipt
	for _, claim := range claims {
		status, err := u.judge(claim)
		refusal, isRefusal := httpapi.AsError(err)
		if isRefusal {
			status = refusal.Status
		} else if err != nil {
			return httpapi.Receipt{}, err
		}
		receipt.Matches = append(receipt.Matches, httpapi.NewVerdict(claim.Summary, status, refusal))
	}
	receipt.Counted = len(u.counted)
	return receipt, nil
}

// judge returns the status of a match that counts, or why it does not. A known match is not held
// to the terms, so that a retry gets the same answer after they change.
func (u *upload) judge(claim aggregator.MatchClaim) (status int, err error) {
	if u.board.CheckEnding != nil {
		if err := u.board.CheckEnding(claim); err != nil {
			return 0, err
		}
	}
	known, err := resultRows.Get(u.board.store, resultKey(u.state.competition.ID, claim.Match))
	if err != nil {
		return 0, err
	}
	if known != nil {
		return http.StatusOK, u.addToKnown(known.result(), claim)
	}
	return http.StatusCreated, u.addNew(claim)
}

func (u *upload) addToKnown(result competition.Result, claim aggregator.MatchClaim) error {
	if isKept := result.AddProof(claim, u.evidence); isKept {
		u.writes = append(u.writes, putResult(u.state.competition.ID, result))
	}
	return result.CheckCounts(claim.Outcome)
}

func (u *upload) addNew(claim aggregator.MatchClaim) error {
	c := u.state.competition
	if err := u.checkDates(c.Terms); err != nil {
		return err
	}
	if err := c.CheckEligible(u.board.games, claim.Setup); err != nil {
		return err
	}
	if u.isMerged {
		if err := c.CheckAcceptsMerged(); err != nil {
			return err
		}
	}
	if err := u.board.checkIssued(c, claim.Match); err != nil {
		return err
	}
	met := func(a, b action.PublicKey) int { return u.state.met(a, b) + u.pairs.Between(a, b) }
	if err := c.CheckPair(mostMet(claim.Players, met)); err != nil {
		return err
	}
	result := competition.NewResult(claim, u.evidence)
	u.writes = append(u.writes, putResult(c.ID, result))
	u.writes = append(u.writes, putInFeeds(c.ID, result)...)
	u.counted = append(u.counted, claim.Summary)
	u.pairs.Add(claim.Summary)
	return nil
}

func (u *upload) checkDates(terms competition.Terms) error {
	if u.began.IsZero() {
		return terms.CheckOpen(u.evidence.Received)
	}
	terms.Closed = false
	return terms.CheckOpen(u.began)
}
