package arena

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

// radiiAcross is how many times a piece's radius goes into the field's longer side.
const radiiAcross = 34

// markGap is how many radii apart marks are drawn, which leaves room for their bars of health.
const markGap = 2.55

// initials stand for a unit on its mark, before the piece's id.
var initials = map[string]string{
	"peasant": "Pe", "archer": "Ar", "swordsman": "Sw", "spearman": "Sp",
	"light_cavalry": "LC", "heavy_cavalry": "HC", "ballista": "Ba", "hero": "He",
}

// draw shows each piece with its unit and health. A move is a click on a piece and then on
// the field, and an attack is a click on a piece and then on its target.
func draw(b *board) rules.Picture {
	picture := rules.Picture{
		Width: b.Arena.Width.Known(), Height: b.Arena.Length.Known(), Cell: meleeReach, Colour: rules.Grass,
		XParam: "x", YParam: "y",
	}
	radius := max(1, max(picture.Width, picture.Height)/radiiAcross)

	// The living come first, so that it is the dead who make room.
	pieces := b.pieces()
	slices.SortStableFunc(pieces, func(p, q PieceView) int { return min(q.Health, 1) - min(p.Health, 1) })
	var health [seats]int
	for _, p := range pieces {
		health[p.Seat] += p.Health
		mark := b.mark(p, radius)
		mark.X, mark.Y = freePlace(&picture, mark)
		if mark.X != p.X || mark.Y != p.Y {
			pointer := rules.Line{FromX: mark.X, FromY: mark.Y, ToX: p.X, ToY: p.Y, Colour: rules.Grey, Dashed: true}
			pointer.Title = fmt.Sprintf("%s is at %s", p.name(), p.place())
			picture.Lines = append(picture.Lines, trimmed(pointer, radius, 0))
		}
		picture.Marks = append(picture.Marks, mark)
	}
	picture.Caption = fmt.Sprintf("Total health is %d to %d.", health[0], health[1])
	return picture
}

func (b *board) mark(p PieceView, radius int) rules.Mark {
	id := strconv.Itoa(p.ID)
	mark := rules.Mark{ID: id, X: p.X, Y: p.Y, Radius: radius, Seat: p.Seat, Label: initials[p.Unit] + id}
	if p.Health == 0 {
		mark.Title = p.name() + ", dead"
		mark.Faded = true
		return mark
	}
	row := b.Pieces.Row(p.ID)
	mark.Title = fmt.Sprintf("%s at %s, health %d of %d, movement %d, range %d",
		p.name(), p.place(), p.Health, row.FullHealth, row.Movement.Known(), row.Range.Known())
	mark.Gauge = p.Health
	mark.GaugeMax = row.FullHealth
	mark.Reach = row.Movement.Known()
	mark.Click = rules.Gives(p.ID, "piece", "target")
	return mark
}

// freePlace returns the nearest place on the field at which a mark hides no other, as pieces
// may stand in cells that touch. On a field with no such place, it returns the mark's own.
func freePlace(picture *rules.Picture, mark rules.Mark) (x, y int) {
	const rings, directions = 4 * radiiAcross, 24
	for ring := range rings {
		for direction := range directions {
			sin, cos := math.Sincos(2 * math.Pi * float64(direction) / directions)
			distance := float64(ring*mark.Radius) / 2
			x = mark.X + int(distance*cos)
			y = mark.Y + int(distance*sin)
			isHidden := func(other rules.Mark) bool {
				return math.Hypot(float64(other.X-x), float64(other.Y-y)) < markGap*float64(mark.Radius)
			}
			isOnField := x >= 0 && x < picture.Width && y >= 0 && y < picture.Height
			if isOnField && !slices.ContainsFunc(picture.Marks, isHidden) {
				return x, y
			}
		}
	}
	return mark.X, mark.Y
}

// drawAction adds an arrow for a move or an attack, and an attack's damage and dice.
func drawAction(e rules.Event, before, after *board) rules.Picture {
	picture := draw(after)
	if e.Kind != "move" && !slices.Contains(attackKinds, e.Kind) {
		return picture
	}
	markOf := func(param string) rules.Mark {
		id := strconv.Itoa(e.Params[param])
		return picture.Marks[slices.IndexFunc(picture.Marks, func(m rules.Mark) bool { return m.ID == id })]
	}
	actor := markOf("piece")
	arrow := rules.Line{Arrow: true, Title: narrate(e, before, after)}

	if e.Kind == "move" {
		was := before.piece(e.Params["piece"])
		arrow = between(arrow, was.X, was.Y, actor)
		arrow.Colour = rules.SeatColour(actor.Seat)
		arrow.Dashed = true
		picture.Lines = append(picture.Lines, trimmed(arrow, 0, actor.Radius))
		return picture
	}

	target := markOf("target")
	arrow = between(arrow, actor.X, actor.Y, target)
	arrow.Colour = rules.Black
	arrow.Dashed = e.Kind == "ranged"
	effect := rules.Label{X: target.X, Y: target.Y - target.Radius*3/2, Text: "no damage", Colour: rules.Black}
	if damage := e.Reports["damage"]; damage > 0 {
		arrow.Colour = rules.Red
		effect.Colour = rules.Red
		effect.Text = fmt.Sprint("−", damage)
	}
	picture.Lines = append(picture.Lines, trimmed(arrow, actor.Radius*2/3, target.Radius*2/3))
	picture.Labels = append(picture.Labels, effect)
	picture.Caption += fmt.Sprintf(" The attack was made %s.", narrateDice(e, before))
	return picture
}

// between returns a line that runs from a point to a mark's centre.
func between(line rules.Line, x, y int, to rules.Mark) rules.Line {
	line.FromX = x
	line.FromY = y
	line.ToX = to.X
	line.ToY = to.Y
	return line
}

// trimmed shortens a line at each end, so that it does not cover the marks there.
func trimmed(line rules.Line, atStart, atEnd int) rules.Line {
	right := line.ToX - line.FromX
	down := line.ToY - line.FromY
	length := int(math.Hypot(float64(right), float64(down)))
	if length <= atStart+atEnd {
		return line
	}
	line.FromX += right * atStart / length
	line.FromY += down * atStart / length
	line.ToX -= right * atEnd / length
	line.ToY -= down * atEnd / length
	return line
}
