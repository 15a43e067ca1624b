package server

import (
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
)

func TestAServerThatKeepsNoSeasonSaysSo(t *testing.T) {
	s := startCup(t, func(c *Config) { c.Seasons.Unavailable = "it is too small" })
	const route = "GET /v1/competitions/cup/season"
	for _, under := range []string{"", "/counts", "/matches", "/players/" + red.Public().String()} {
		s.expect(s.ask(route+under, ""), "404 not_found")
	}
	s.expect(s.ask(route+"/matches?offset=-1", ""), "400 usage")
	if _, err := s.public.Season(t.Context(), cup); err == nil || !strings.Contains(err.Error(), "it is too small") {
		t.Errorf("got %v", err)
	}
	if proof, err := s.public.KeptSeason(t.Context(), cup); proof != nil || err != nil {
		t.Errorf("got %v and %v", proof, err)
	}
}

func TestTheLeaderboardNotesWhatASeasonMustFollow(t *testing.T) {
	s := startCup(t)
	expectChanged := func(want ...game.Digest) {
		t.Helper()
		if got := must(s.board.ChangedResults(cup)); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	earlier := forfeit(seat(red, blue), 0)
	later := forfeit(seat(red, green), 1)
	s.expect(s.upload(earlier), "201")
	expectChanged(earlier.Claim.Matches[0].Match)
	expectChanged()
	s.expect(s.upload(later), "201")
	must(s.admin.Void(t.Context(), cup, earlier.Claim.Matches[0].Match))
	expectChanged(later.Claim.Matches[0].Match, earlier.Claim.Matches[0].Match)
}
