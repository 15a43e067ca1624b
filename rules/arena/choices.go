package arena

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/rules"
)

var attackKinds = []string{"ranged", "melee"}

// choices suggests one move for each piece, its attacks on enemies near it, and a pass. The
// engine keeps those that are legal. It has to try each one, which takes time in a browser.
func choices(b *board, seat int) []rules.Choice {
	var moves, attacks []rules.Choice
	pieces := b.pieces()
	for _, p := range pieces {
		if p.Seat != seat {
			continue
		}
		note := fmt.Sprintf("or to any free cell within %d", b.Pieces.Row(p.ID).Movement.Known())
		moves = append(moves, rules.Choice{Action: moveAction(p.ID, p.X, p.Y), Note: note})
		reach := b.Pieces.Row(p.ID).Range.Max(rules.Const(meleeReach))
		for _, target := range pieces {
			if target.Seat == seat || !p.spot().reaches(target.spot(), reach).Known() {
				continue
			}
			for _, kind := range attackKinds {
				attacks = append(attacks, rules.Choice{Action: attackAction(kind, p.ID, target.ID)})
			}
		}
	}
	pass := rules.Choice{Action: rules.Action{Kind: "pass"}}
	return append(slices.Concat(moves, attacks), pass)
}

func moveAction(piece, x, y int) rules.Action {
	return rules.Action{Kind: "move", Params: map[string]int{"piece": piece, "x": x, "y": y}}
}

func attackAction(kind string, piece, target int) rules.Action {
	return rules.Action{Kind: kind, Params: map[string]int{"piece": piece, "target": target}}
}
