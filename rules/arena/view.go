package arena

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

// A View is the board as programs see it.
type View struct {
	Pieces     []PieceView  `json:"pieces"`
	PiecesRoot rules.Digest `json:"pieces_root"`
	ArenaRoot  rules.Digest `json:"arena_root"`
}

// A PieceView is one piece, living or dead.
type PieceView struct {
	ID     int    `json:"id"`
	Seat   int    `json:"seat"`
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Health int    `json:"health"`
	Unit   string `json:"unit,omitzero"`
}

func view(b *board) View { return View{b.pieces(), b.Pieces.Root(), rules.Root(b.Arena)} }

func (b *board) pieces() (pieces []PieceView) {
	for id, at := range b.Arena.Spots {
		if at.Held.Known() {
			pieces = append(pieces, b.piece(id))
		}
	}
	return pieces
}

func (b *board) piece(id int) PieceView {
	p := b.Pieces.Row(id)
	at := b.Arena.Spots[id]
	return PieceView{id, p.Seat.Known(), at.X.Known(), at.Y.Known(), p.Health.Known(), p.Unit}
}

func (p PieceView) name() string {
	return fmt.Sprintf("%s %d", strings.ReplaceAll(cmp.Or(p.Unit, "piece"), "_", " "), p.ID)
}

func (p PieceView) place() string { return fmt.Sprintf("(%d, %d)", p.X, p.Y) }

func describe(b *board) string {
	var text strings.Builder
	fmt.Fprintf(&text, "field %d × %d, turn limit %d\n", b.Arena.Width.Known(), b.Arena.Length.Known(), b.Arena.MaxTurns.Known())
	for seat := range 2 {
		for _, p := range b.pieces() {
			health := fmt.Sprint("health ", p.Health)
			if p.Health == 0 {
				health = "dead"
			}
			if p.Seat == seat {
				fmt.Fprintf(&text, "seat %d  %-16s  %-12s  %s\n", seat, p.name(), p.place(), health)
			}
		}
	}
	return text.String()
}

func narrate(e rules.Event, before, after *board) string {
	if e.Kind == "pass" {
		return "passes"
	}
	actor := before.piece(e.Params["piece"])
	if e.Kind == "move" {
		return fmt.Sprintf("moves %s from %s to %s", actor.name(), actor.place(), after.piece(actor.ID).place())
	}
	verb := "strikes"
	if e.Kind == "ranged" {
		verb = "shoots"
	}
	target := after.piece(e.Params["target"])
	effect := "no damage"
	switch damage := e.Reports["damage"]; {
	case target.Health == 0:
		effect = fmt.Sprintf("%d damage, and it dies", damage)
	case damage > 0:
		effect = fmt.Sprintf("%d damage, health %d left", damage, target.Health)
	}
	return fmt.Sprintf("%s %s with %s, rolling hit %d, wound %d, save %d: %s",
		verb, target.name(), actor.name(), e.Dice[0], e.Dice[1], e.Dice[2], effect)
}

func choices(b *board, seat int) []rules.Choice {
	var moves, attacks []rules.Choice
	for _, p := range b.pieces() {
		if p.Seat != seat {
			continue
		}
		stay := rules.Action{Kind: "move", Params: map[string]int{"piece": p.ID, "x": p.X, "y": p.Y}}
		note := fmt.Sprintf("or to any free cell within %d", b.Pieces.Row(p.ID).Movement.Known())
		moves = append(moves, rules.Choice{Action: stay, Note: note})
		for _, target := range b.pieces() {
			for _, kind := range []string{"ranged", "melee"} {
				attacks = append(attacks, rules.Choice{Action: rules.Action{Kind: kind, Params: map[string]int{"piece": p.ID, "target": target.ID}}})
			}
		}
	}
	return append(append(moves, attacks...), rules.Choice{Action: rules.Action{Kind: "pass"}})
}
