package arena

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const about = "Arena is a skirmish between two small armies. In a turn you move, then shoot, then fight, and dice " +
	"decide each attack. Click a piece and then the field to move it, or a piece and then an enemy to " +
	"attack. Destroy the other army, or have more health left when the turns run out."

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

func view(b *board) View {
	return View{Pieces: b.pieces(), PiecesRoot: b.Pieces.Root(), ArenaRoot: rules.Root(b.Arena)}
}

func (b *board) pieces() []PieceView {
	var pieces []PieceView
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
	return PieceView{
		ID:     id,
		Seat:   p.Seat.Known(),
		X:      at.X.Known(),
		Y:      at.Y.Known(),
		Health: p.Health.Known(),
		Unit:   p.Unit,
	}
}

func (p PieceView) name() string {
	return fmt.Sprintf("%s %d", strings.ReplaceAll(cmp.Or(p.Unit, "piece"), "_", " "), p.ID)
}

func (p PieceView) place() string { return fmt.Sprintf("(%d, %d)", p.X, p.Y) }

func (p PieceView) condition() string {
	if p.Health == 0 {
		return "dead"
	}
	return fmt.Sprint("health ", p.Health)
}

func describe(b *board) string {
	var text strings.Builder
	f := b.Arena
	fmt.Fprintf(&text, "field %d × %d, turn limit %d\n", f.Width.Known(), f.Length.Known(), f.MaxTurns.Known())
	for seat := range seats {
		for _, p := range b.pieces() {
			if p.Seat == seat {
				fmt.Fprintf(&text, "seat %d  %-16s  %-12s  %s\n", seat, p.name(), p.place(), p.condition())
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
	damage := e.Reports["damage"]
	switch {
	case target.Health == 0:
		effect = fmt.Sprintf("%d damage, and it dies", damage)
	case damage > 0:
		effect = fmt.Sprintf("%d damage, health %d left", damage, target.Health)
	}
	return fmt.Sprintf("%s %s with %s, %s: %s", verb, target.name(), actor.name(), narrateDice(e, before), effect)
}

// narrateDice gives an attack's dice, and the numbers that they needed.
func narrateDice(e rules.Event, b *board) string {
	attacker := b.Pieces.Row(e.Params["piece"])
	weapon := rules.If(rules.Truth(e.Kind == "ranged"), attacker.Ranged, attacker.Melee)
	save := b.Pieces.Row(e.Params["target"]).Save
	return fmt.Sprintf("rolling hit %d, wound %d, save %d (needs %d+, %d+ and under %d)",
		e.Dice[hitDie], e.Dice[woundDie], e.Dice[saveDie], weapon.Hit.Known(), weapon.Wound.Known(), save.Known())
}
