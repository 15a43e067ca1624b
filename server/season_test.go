package server

import (
	"strings"
	"testing"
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
