package svg

import (
	"math"
	"unicode/utf8"

	"github.com/turnfold/turnfold/rules"
)

func (c *canvas) cell(cell rules.Cell, side int) {
	const labelSize = 0.17 // of the side
	colour := valid(cell.Colour, c.field)
	c.begin(group{class: "cell", title: cell.Title, x: cell.Column * side, y: cell.Row * side, click: cell.Click})
	c.printf(`<rect width="%d" height="%d" fill="%s"/>`, side, side, colour)
	size := labelSize * length(side)
	if cell.Label != "" {
		c.printf(`<g text-anchor="start" opacity="0.75">`)
		c.text(cell.Label, size*0.25, size*0.7, size, inkOn(colour))
		c.printf("</g>")
	}
	c.end()
}

func (c *canvas) rect(rect rules.Rect) {
	width := length(max(rect.Width, 0))
	height := length(max(rect.Height, 0))
	colour := valid(rect.Colour, rules.Grey)
	ink := inkOn(colour)
	c.begin(group{class: "rect", title: rect.Title, x: rect.X, y: rect.Y, faded: rect.Faded, click: rect.Click})
	c.printf(`<rect width="%v" height="%v" rx="%v"`, width, height, min(c.scaled(1), width/4, height/4))
	if rect.Hollow {
		ink = colour
		c.printf(` fill="transparent" stroke="%s" stroke-width="%v"/>`, colour, c.scaled(stroke))
	} else {
		c.printf(` fill="%s" stroke="%s" stroke-opacity="0.3" stroke-width="%v"/>`,
			colour, rules.Black, c.scaled(hairline))
	}
	c.text(rect.Label, width/2, height/2, fit(rect.Label, width*0.85, height*0.6), ink)
	c.end()
}

// lines draws either those that have an arrow, or the others.
func (c *canvas) lines(lines []rules.Line, areArrows bool) {
	for _, line := range lines {
		if line.Arrow == areArrows {
			c.line(line)
		}
	}
}

func (c *canvas) line(line rules.Line) {
	colour := valid(line.Colour, inkOn(c.field))
	right := float64(line.ToX - line.FromX)
	down := float64(line.ToY - line.FromY)
	reach := length(math.Hypot(right, down))
	var head length
	if line.Arrow {
		head = min(c.scaled(arrowHead), reach)
	}
	c.begin(group{class: "line", title: line.Title, x: line.FromX, y: line.FromY})
	c.printf(`<g transform="rotate(%v)" pointer-events="none">`, length(math.Atan2(down, right)*180/math.Pi))
	c.printf(`<path d="M0 0H%v" stroke="%s" stroke-width="%v"`, reach-head*0.8, colour, c.scaled(stroke))
	if line.Dashed {
		c.printf(` stroke-dasharray="%v %v"`, c.scaled(2*stroke), c.scaled(1.5*stroke))
	}
	c.printf("/>")
	if line.Arrow {
		c.printf(`<path d="M%v 0l%v %vv%vz" fill="%s"/>`, reach, -head, -head/2, head, colour)
	}
	c.printf("</g>")
	c.end()
}

// label has a rim that stands out from its letters, as it may lie over anything.
func (c *canvas) label(label rules.Label) {
	size := length(label.Size)
	if size <= 0 {
		size = c.scaled(textSize)
	}
	colour := valid(label.Colour, inkOn(c.field))
	c.printf(`<g class="label" stroke="%s" stroke-opacity="0.6" stroke-width="%v"`, inkOn(colour), size/8)
	c.printf(` stroke-linejoin="round" paint-order="stroke">`)
	c.text(label.Text, length(label.X), length(label.Y), size, colour)
	c.end()
}

// letterWidth is about how wide a letter is, for a height of 1.
const letterWidth = 0.66

// fit returns the size of letters at which words fit a box.
func fit(words string, width, height length) length {
	letters := max(1, utf8.RuneCountInString(words))
	return min(height, width/(letterWidth*length(letters)))
}
