//go:build unix && slow

package main_test

import "testing"

func TestBotsPlayEachGameLiveAndTheResultCounts(t *testing.T) {
	seats := map[string]int{"arena": 2, "checkers": 2, "compass": 2, "wolf": 2, "arkanoid": 1}
	for name, count := range seats {
		t.Run(name, func(t *testing.T) {
			operator, s := openLiveCup(t, "--game "+name)
			var bots []*background
			for _, player := range []string{"Ada", "Bob"}[:count] {
				bots = append(bots, signUp(t, s.url, player).inBackground(findAt(s.url)+" --bot"))
			}
			for _, bot := range bots {
				if report := bot.finish(); !report.Finished || *report.EndedBy != "play" {
					t.Errorf("after %d actions the outcome is %+v", report.Actions, report.Outcome)
				}
			}
			bots[0].awaitCounted("")
			operator.succeeds("competition audit cup")
		})
	}
}
