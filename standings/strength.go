package standings

import (
	"math"
	"slices"
)

// The fit stops when a sweep changes no strength by more than this fraction, or after so many sweeps.
const (
	tolerance = 1e-6
	maxSweeps = 1000
)

// A meeting is the points that a player won from one opponent, and lost to them.
type meeting struct {
	opponent  int
	won, lost float64
}

// fitStrengths fits the Bradley–Terry model, in which i beats j with probability sᵢ/(sᵢ + sⱼ). Everyone
// is also given one win and one loss against an imaginary player of strength 1, so that there is exactly
// one best fit, even for the unbeaten.
//
// At that fit a player's wins, each weighted by the chance of losing it, equal their losses, each
// weighted by the chance of winning it. Each sweep solves that equation for one player after another.
func fitStrengths(meetings [][]meeting) []float64 {
	s := slices.Repeat([]float64{1}, len(meetings))
	for range maxSweeps {
		largestChange := 0.0
		for i := range s {
			strength := solveStrength(s, i, meetings[i])
			largestChange = max(largestChange, math.Abs(strength/s[i]-1))
			s[i] = strength
		}
		rescale(s, meetings)
		if largestChange <= tolerance {
			break
		}
	}
	return s
}

// solveStrength returns a better strength for player i, while the others keep theirs.
func solveStrength(s []float64, i int, meetings []meeting) float64 {
	// Both sums start with the match against the imaginary player.
	wins := 1 / (s[i] + 1)
	losses := 1 / (s[i] + 1)
	for _, m := range meetings {
		weight := 1 / (s[i] + s[m.opponent])
		wins += m.won * s[m.opponent] * weight
		losses += m.lost * weight
	}
	return wins / losses
}

// rescale multiplies the strengths of all who have played by one factor. Real matches say nothing of that
// factor, so when there are many of them a sweep barely moves it. Here the same equation is solved for all
// of those players together, against the imaginary one.
func rescale(s []float64, meetings [][]meeting) {
	var wins, losses float64
	for i := range s {
		if len(meetings[i]) > 0 {
			wins += 1 / (s[i] + 1)
			losses += s[i] / (s[i] + 1)
		}
	}
	for i := range s {
		if len(meetings[i]) > 0 {
			s[i] *= wins / losses
		}
	}
}
