package standings

import (
	"math"
	"slices"
)

// A meeting is the points that a player won from one opponent, and lost to them.
type meeting struct {
	opponent  int
	won, lost float64
}

// strengths fits the Bradley–Terry model, in which i beats j with probability
// sᵢ/(sᵢ + sⱼ). Everyone is also given one win and one loss against a strength of
// 1, so that there is exactly one best fit, even for the unbeaten.
//
// At that fit a player's wins, each weighted by the chance of losing it, equal their
// losses, each weighted by the chance of winning it. Each sweep solves that for
// one player after another.
func strengths(meetings [][]meeting) []float64 {
	const tolerance, maxSweeps = 1e-6, 1000
	s := slices.Repeat([]float64{1}, len(meetings))
	for sweep, change := 0, 1.0; sweep < maxSweeps && change > tolerance; sweep++ {
		change = 0
		for i, met := range meetings {
			wins := 1 / (s[i] + 1)
			losses := 1 / (s[i] + 1)
			for _, m := range met {
				weight := 1 / (s[i] + s[m.opponent])
				wins = wins + m.won*s[m.opponent]*weight
				losses = losses + m.lost*weight
			}
			change = max(change, math.Abs(wins/losses/s[i]-1))
			s[i] = wins / losses
		}
		// Real matches say nothing of the common scale, and with many of them sweeps
		// barely move it. So the same equation is solved for all of them together.
		var wins, losses float64
		for i, met := range meetings {
			if len(met) > 0 {
				wins = wins + 1/(s[i]+1)
				losses = losses + s[i]/(s[i]+1)
			}
		}
		for i, met := range meetings {
			if len(met) > 0 {
				s[i] *= wins / losses
			}
		}
	}
	return s
}
