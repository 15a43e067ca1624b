package standings_test

import (
	"errors"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

func TestRequirements(t *testing.T) {
	a := &action.PublicKey{'a'}
	b := &action.PublicKey{'b'}
	c := &action.PublicKey{'c'}
	matches := results("a>b a=c")
	unfinished := aggregator.Summary{Match: game.Digest{9}, Players: matches[0].Players}
	matches = append(matches, matches[0], unfinished)

	cases := []struct {
		name        string
		requirement standings.Requirement
		wantErr     error
	}{
		{"nothing", standings.Requirement{}, nil},
		{"a win", standings.Requirement{Winner: a}, nil},
		{"a loss", standings.Requirement{Winner: b}, standings.ErrNotShown},
		{"a win against b", standings.Requirement{Winner: a, Against: b}, nil},
		{"a draw", standings.Requirement{Winner: a, Against: c}, standings.ErrNotShown},
		{"a win against oneself", standings.Requirement{Winner: a, Against: a}, standings.ErrNotShown},
		{"two matches", standings.Requirement{Player: a, AtLeast: 2}, nil},
		{"a repeated or unfinished match", standings.Requirement{Player: a, AtLeast: 3}, standings.ErrNotShown},
	}
	for _, test := range cases {
		if _, err := test.requirement.Check(matches); !errors.Is(err, test.wantErr) {
			t.Errorf("%s: got %v", test.name, err)
		}
	}
}

func TestADisputedWinMeetsNoRequirement(t *testing.T) {
	match := results("a>b")[0]
	requirement := standings.Requirement{Winner: &match.Players[0]}
	_, err := requirement.Check([]aggregator.Summary{match, otherEnding(match)})
	if !errors.Is(err, aggregator.ErrDispute) {
		t.Errorf("got %v", err)
	}
}
