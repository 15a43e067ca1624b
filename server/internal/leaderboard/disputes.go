package leaderboard

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

const (
	// maxFilesPerWinner is counted by winner, so that no side can use up another's room
	// with endings of its own.
	maxFilesPerWinner = 4
	maxReasonRunes    = 1000
)

func conflict(code, format string, args ...any) error {
	return client.Refusal(http.StatusConflict, code, format, args...)
}

// isProved reports whether a result has a proof of an ending with this winner.
func isProved(result client.Result, winner *int) bool {
	return aggregator.SameSeat(result.Winner, winner) || disputeOf(result, winner) >= 0
}

func disputeOf(result client.Result, winner *int) int {
	return slices.IndexFunc(result.Disputes, func(d client.Dispute) bool { return aggregator.SameSeat(d.Winner, winner) })
}

func countFiles(result client.Result, winner *int) (n int) {
	for _, file := range result.Files {
		if aggregator.SameSeat(file.Winner, winner) {
			n++
		}
	}
	return n
}

func hasFile(result client.Result, history game.Digest) bool {
	return slices.ContainsFunc(result.Files, func(f client.MatchFile) bool { return f.History == history })
}

// HandIn replays and keeps a file of a disputed match, and then settles the match
// afresh from all of its files.
func (b *Board) HandIn(id string, match game.Digest, m *game.Match) (client.Result, error) {
	l, err := b.league(id)
	if err != nil {
		return client.Result{}, err
	}
	branch, err := b.replayOffered(id, match, m)
	if err != nil {
		return client.Result{}, err
	}
	l.hearing.Lock()
	defer l.hearing.Unlock()
	known, err := b.Result(id, match)
	if err != nil || hasFile(known, branch.History()) {
		return known, err
	}
	file := client.MatchFile{History: branch.History(), Outcome: branch.Last.Outcome(), Received: time.Now().UTC()}
	if !isProved(known, file.Winner) {
		return client.Result{}, conflict("unproved", "there is no proof with this file's winner; upload that first")
	}
	if countFiles(known, file.Winner) == maxFilesPerWinner {
		return client.Result{}, conflict("too_many_files",
			"the match has its limit of %d files with this winner; ask an admin to rule", maxFilesPerWinner)
	}
	earlier, err := b.replayStored(id, known)
	if err != nil {
		return client.Result{}, err
	}
	finding := competition.Judge(append(earlier, branch))
	text, err := (&game.Match{Agreement: m.Agreement, Actions: m.Actions}).Marshal()
	if err != nil {
		return client.Result{}, err
	}
	return b.change(id, match, func(_ *league, result *client.Result) error {
		result.Files = append(result.Files, file)
		settle(result, finding)
		return nil
	}, matchFiles.Put(file.History.String(), string(text)))
}

// replayOffered makes the quick checks first, since anyone may ask for a replay.
func (b *Board) replayOffered(id string, match game.Digest, m *game.Match) (competition.Branch, error) {
	known, err := b.Result(id, match)
	if err != nil {
		return competition.Branch{}, err
	}
	if len(known.Disputes) == 0 {
		return competition.Branch{}, conflict("not_disputed", "match %s has only one proved ending", match)
	}
	start, err := m.Setup.Begin(b.games)
	if err != nil {
		return competition.Branch{}, err
	}
	if start.Match() != match {
		return competition.Branch{}, client.Refusal(http.StatusUnprocessableEntity, "wrong_match",
			"the file is of match %s, not %s", start.Match(), match)
	}
	branch, err := competition.Replay(m, b.games, b.keys.Verifier())
	if errors.Is(err, competition.ErrUnfinished) {
		err = client.Refusal(http.StatusUnprocessableEntity, "unfinished", "%v", err)
	}
	return branch, err
}

func (b *Board) replayStored(id string, result client.Result) ([]competition.Branch, error) {
	var branches []competition.Branch
	for _, file := range result.Files {
		text, err := b.MatchFile(id, result.Match, file.History)
		if err != nil {
			return nil, err
		}
		var branch competition.Branch
		m, err := game.ReadMatch(strings.NewReader(text))
		if err == nil {
			branch, err = competition.Replay(m, b.games, b.keys.Verifier())
		}
		if err != nil {
			// The cause is not wrapped, or it would pass for a fault of the request.
			return nil, fmt.Errorf("the stored match file %s does not replay: %s", file.History, err.Error())
		}
		branches = append(branches, branch)
	}
	return branches, nil
}

// settle suspends a result, or rules on it, given what its files show.
func settle(result *client.Result, finding *competition.Finding) {
	agreeing := countFiles(*result, result.Winner)
	switch {
	case result.Ruling != nil && result.Ruling.By == client.ByAdmin:
	case agreeing == len(result.Files):
	// Nobody loses by being absent, so a ruling waits for a file on the result's side.
	case agreeing == 0 || finding == nil:
		result.Suspended = true
		result.Ruling = nil
	default:
		rule(result, finding.Winner, client.ByServer, finding.Reason)
	}
}

// rule ends a suspension. A proved ending with the ruling's winner becomes the result's
// own, so that its proof is the one that readers and audits download.
func rule(result *client.Result, winner *int, by client.Authority, reason string) {
	result.Suspended = false
	result.Ruling = &client.Ruling{Winner: winner, By: by, Reason: reason, Made: time.Now().UTC()}
	i := disputeOf(*result, winner)
	if i < 0 {
		return
	}
	upheld := result.Disputes[i]
	result.Disputes = slices.Clone(result.Disputes)
	result.Disputes[i] = client.Dispute{Summary: result.Summary, Evidence: result.Evidence, History: result.History}
	result.Summary = upheld.Summary
	result.Evidence = upheld.Evidence
	result.History = upheld.History
}

// Uphold gives a match the result that an admin has decided on, and undoes any void.
func (b *Board) Uphold(id string, match game.Digest, decision client.Decision) (client.Result, error) {
	badRuling := func(format string, args ...any) error {
		return client.Refusal(http.StatusBadRequest, "usage", format, args...)
	}
	if (decision.Winner != nil) == decision.Draw {
		return client.Result{}, badRuling(`a ruling needs either a "winner" or "draw"`)
	}
	if strings.TrimSpace(decision.Reason) == "" || utf8.RuneCountInString(decision.Reason) > maxReasonRunes {
		return client.Result{}, badRuling("a ruling needs a reason of 1 to %d characters", maxReasonRunes)
	}
	return b.change(id, match, func(l *league, result *client.Result) error {
		var winner *int
		if decision.Winner != nil {
			winner = new(slices.Index(result.Players, *decision.Winner))
		}
		if winner != nil && *winner < 0 {
			return badRuling("%s did not play in match %s", decision.Winner, match)
		}
		if len(result.Disputes) == 0 && !isProved(*result, winner) {
			return conflict("not_disputed", "match %s has only one proved ending, and that is not it", match)
		}
		rule(result, winner, client.ByAdmin, decision.Reason)
		return l.unvoid(result)
	})
}

// MatchFile returns one of the files that were handed in for a match.
func (b *Board) MatchFile(id string, match, history game.Digest) (string, error) {
	result, err := b.Result(id, match)
	if err != nil {
		return "", err
	}
	if !hasFile(result, history) {
		return "", notFound("match %s has no file %s", match, history)
	}
	text, err := matchFiles.Get(b.store, history.String())
	if err != nil {
		return "", err
	}
	if text == nil {
		return "", fmt.Errorf("the store is damaged: it has lost match file %s", history)
	}
	return *text, nil
}
