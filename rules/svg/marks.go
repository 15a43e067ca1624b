package svg

import (
	"fmt"

	"github.com/turnfold/turnfold/rules"
)

// The parts of a mark are measured in its radius.
const (
	ringRadius  = 0.74
	gaugeTop    = 1.15
	gaugeBottom = 1.5
)

// marks draws each mark, over a trail from where it was. A picture that has lines shows its own moves.
func (c *canvas) marks(now, before *rules.Picture) {
	earlier := earlierMarks(now, before)
	for i, mark := range now.Marks {
		was := earlier[i]
		if len(now.Lines) == 0 && (was.X != mark.X || was.Y != mark.Y) {
			c.line(rules.Line{
				FromX: was.X, FromY: was.Y, ToX: mark.X, ToY: mark.Y, Colour: colourOf(mark), Dashed: true,
			})
		}
	}
	for i, mark := range now.Marks {
		c.mark(mark, appearance(earlier[i]) != appearance(mark))
	}
}

// earlierMarks returns each of a picture's marks as it was before, or as it is if that is not known.
func earlierMarks(now, before *rules.Picture) []rules.Mark {
	// In real time an action is many ticks, and no mark has gone straight from one board to the next.
	if before == nil || before.Steering != nil {
		return now.Marks
	}
	byID := map[string]rules.Mark{}
	for _, mark := range before.Marks {
		byID[mark.ID] = mark
	}
	earlier := make([]rules.Mark, len(now.Marks))
	for i, mark := range now.Marks {
		was, isKnown := byID[mark.ID]
		switch {
		case mark.ID != "" && isKnown:
			earlier[i] = was
		case mark.ID == "" && len(before.Marks) == len(now.Marks):
			// Only lists of one length can be compared by index.
			earlier[i] = before.Marks[i]
		default:
			earlier[i] = mark
		}
	}
	return earlier
}

// appearance leaves out of a mark what only matters while choosing an action.
func appearance(mark rules.Mark) rules.Mark {
	mark.Click = nil
	mark.Reach = 0
	return mark
}

func colourOf(mark rules.Mark) rules.Colour { return valid(mark.Colour, rules.SeatColour(mark.Seat)) }

func (c *canvas) mark(mark rules.Mark, isChanged bool) {
	radius := length(max(mark.Radius, 0))
	colour := colourOf(mark)
	ink := inkOn(colour)
	class := fmt.Sprint("mark seat", mark.Seat)
	if isChanged {
		class += " changed"
	}
	c.begin(group{class: class, title: mark.Title, x: mark.X, y: mark.Y, faded: mark.Faded, click: mark.Click})
	if mark.Reach > 0 {
		c.printf(`<circle class="reach" r="%d" display="none" pointer-events="none"/>`, mark.Reach)
	}
	rim := min(c.scaled(edge), radius/8)
	if isChanged {
		c.printf(`<circle class="halo" r="%v" fill="%s"/>`, radius+3*rim, rules.Yellow)
	}
	c.printf(`<circle class="disc" r="%v" fill="%s" stroke="%s" stroke-opacity="0.55" stroke-width="%v"/>`,
		radius, colour, rules.Black, rim)
	if mark.Ringed {
		c.printf(`<circle class="ring" r="%v" fill="none" stroke="%s" stroke-width="%v"/>`,
			radius*ringRadius, ink, radius/10)
	}
	c.text(mark.Label, 0, 0, fit(mark.Label, radius*1.6, radius*1.1), ink)
	if mark.GaugeMax > 0 {
		c.gauge(radius, length(min(max(mark.Gauge, 0), mark.GaugeMax))/length(mark.GaugeMax))
	}
	c.end()
}

// gauge draws a bar as wide as a mark, with a share of it filled.
func (c *canvas) gauge(radius, share length) {
	const low = 0.34
	colour := rules.Green
	if share < low {
		colour = rules.Red
	}
	const bar = `<rect class="gauge" x="%v" y="%v" width="%v" height="%v" fill="%s"/>`
	height := radius * (gaugeBottom - gaugeTop)
	c.printf(bar, -radius, radius*gaugeTop, 2*radius, height, rules.Black)
	c.printf(bar, -radius, radius*gaugeTop, 2*radius*share, height, colour)
}
