package leaderboard

import (
	"fmt"
	"strings"
	"time"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

// HandIn replays and keeps a file of a disputed match, and then settles the match
// afresh from all of its files.
func (b *Board) HandIn(id string, match game.Digest, m *game.Match) (competition.Result, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Result{}, err
	}
	result, err := b.Result(id, match)
	if err != nil {
		return competition.Result{}, err
	}
	branch, err := result.ReplayFile(m, b.games, b.keys.Verifier())
	if err != nil {
		return competition.Result{}, err
	}
	s.addingFile.Lock()
	defer s.addingFile.Unlock()
	return b.addFile(id, m, branch)
}

// addFile takes a file that has been replayed. The caller holds the competition's addingFile.
func (b *Board) addFile(id string, m *game.Match, branch competition.Branch) (competition.Result, error) {
	// The result may have gained files during the replay, so it is read again.
	match := branch.Last.Match()
	known, err := b.Result(id, match)
	if err != nil || known.HasFile(branch.History()) {
		return known, err
	}
	file := competition.MatchFile{History: branch.History(), Outcome: branch.Last.Outcome(), Received: time.Now().UTC()}
	if err := known.CheckFile(file.Outcome); err != nil {
		return competition.Result{}, err
	}
	earlier, err := b.replayStored(id, known)
	if err != nil {
		return competition.Result{}, err
	}
	finding := competition.Judge(append(earlier, branch))

	// The file becomes public, so only what the replay checked is kept.
	checked := game.Match{Agreement: m.Agreement, Actions: m.Actions}
	text, err := checked.Marshal()
	if err != nil {
		return competition.Result{}, err
	}
	settle := func(_ *state, result *competition.Result) error {
		result.AddFile(file, finding, time.Now().UTC())
		return nil
	}
	return b.change(id, match, settle, matchFiles.Put(file.History.String(), string(text)))
}

// replayStored returns the branches of the files that a result already has.
func (b *Board) replayStored(id string, result competition.Result) ([]competition.Branch, error) {
	var branches []competition.Branch
	for _, file := range result.Files {
		text, err := b.MatchFile(id, result.Match, file.History)
		if err != nil {
			return nil, err
		}
		branch, err := b.replayText(text)
		if err != nil {
			// The cause is not wrapped, or it would pass for a fault of the request.
			return nil, fmt.Errorf("the stored match file %s does not replay: %s", file.History, err.Error())
		}
		branches = append(branches, branch)
	}
	return branches, nil
}

func (b *Board) replayText(text string) (competition.Branch, error) {
	m, err := game.ReadMatch(strings.NewReader(text))
	if err != nil {
		return competition.Branch{}, err
	}
	return competition.Replay(m, b.games, b.keys.Verifier())
}
