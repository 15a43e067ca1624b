package competition_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
)

func TestEligibility(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*game.Setup)
		want   string
	}{
		"as agreed":      {func(*game.Setup) {}, ""},
		"a free seat":    {func(s *game.Setup) { s.Players = s.Players[:1] }, ""},
		"another layout": {func(s *game.Setup) { s.Options = jsontext.Value("{ \"heap\":\n3 }") }, ""},
		"another game":   {func(s *game.Setup) { s.Game = "arena" }, competition.CodeWrongGame},
		"later rules":    {func(s *game.Setup) { s.RulesVersion++ }, competition.CodeWrongGame},
		"only the ID":    {func(s *game.Setup) { s.Context = "cup" }, competition.CodeWrongContext},
		"no referee":     {func(s *game.Setup) { s.Referee = nil }, competition.CodeWrongReferee},
		"own referee":    {func(s *game.Setup) { s.Referee = new(stranger.Public()) }, competition.CodeWrongReferee},
		"a stranger":     {func(s *game.Setup) { s.Players[1].Key = stranger.Public() }, competition.CodeNotOnRoster},
		"another heap":   {withOtherHeap, competition.CodeCustomSetup},
	} {
		t.Run(name, func(t *testing.T) {
			setup := seat(nim.Game).Match.Setup
			c.change(&setup)
			expectCode(t, newCup().CheckEligible(games, setup), c.want)
		})
	}
}

func withOtherHeap(s *game.Setup) { s.Options = jsontext.Value(`{"heap": 4}`) }

func TestCustomSetupsAdmitAnyOptions(t *testing.T) {
	cup := newCup()
	cup.CustomSetups = true
	setup := seat(nim.Game).Match.Setup
	withOtherHeap(&setup)
	expectCode(t, cup.CheckEligible(games, setup), "")
}

func TestPairLimit(t *testing.T) {
	expectCode(t, competition.Terms{}.CheckPair(1000), "")
	expectCode(t, competition.Terms{MaxPerPair: 2}.CheckPair(1), "")
	expectCode(t, competition.Terms{MaxPerPair: 2}.CheckPair(2), competition.CodePairLimit)
}
