// Package svg draws a [rules.Picture]. Call [Render].
//
// The server's pages and the browser's engine both use it, so a board looks the same in
// a replay as it does in play. The drawing needs no style sheet and no script.
package svg

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/rules"
)

// Lengths that no shape sets are in hundredths of the field's longer side, so that a
// picture looks the same in any units.
const (
	hairline   = 0.15
	edge       = 0.3
	stroke     = 0.7
	arrowHead  = 2.8
	textSize   = 3.6
	nameMargin = 6
)

// maxGridLines is where a grid would be too fine to see, and is left out.
const maxGridLines = 256

// Render returns one svg element. If before is not nil, it is the board before the last
// action, and the marks that have moved or changed since are shown.
//
// A shape's title is its accessible name. One that can be clicked has its [rules.Click],
// as JSON, in the attribute data-click.
func Render(now, before *rules.Picture) string {
	c := &canvas{unit: float64(max(now.Width, now.Height, 1)) / 100, field: valid(now.Colour, rules.Cream)}
	margin := c.margin(now)
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="group" aria-label="%s"`,
		html.EscapeString(strings.TrimSpace("The board. "+now.Caption)))
	c.printf(` viewBox="%v %v %v %v"`, length(-margin), length(-margin),
		length(float64(now.Width)+2*margin), length(float64(now.Height)+2*margin))
	c.printf(` text-anchor="middle" font-family="system-ui, sans-serif" font-weight="600">`)
	c.printf(`<rect class="field" width="%d" height="%d" fill="%s"/>`, now.Width, now.Height, c.field)

	for _, cell := range now.Cells {
		c.cell(cell, now.Cell)
	}
	c.grid(now)
	c.names(now)
	for _, rect := range now.Rects {
		c.rect(rect)
	}
	c.lines(now.Lines, false)
	c.marks(now, before)
	c.lines(now.Lines, true)
	for _, label := range now.Labels {
		c.label(label)
	}
	c.printf("</svg>")
	return c.String()
}

// A canvas is a drawing so far.
type canvas struct {
	strings.Builder
	// unit is a hundredth of the field's longer side.
	unit  float64
	field rules.Colour
}

func (c *canvas) printf(format string, values ...any) { fmt.Fprintf(c, format, values...) }

// A length prints with no more digits than can be seen.
type length float64

func (l length) String() string {
	const steps = 1000
	return strconv.FormatFloat(math.Round(float64(l)*steps)/steps, 'f', -1, 64)
}

func (c *canvas) scaled(hundredths float64) length { return length(hundredths * c.unit) }

// margin leaves room for the names of rows and columns, and for any mark on the field's
// edge. It does not depend on where the marks are, so the board keeps still as they move.
func (c *canvas) margin(p *rules.Picture) float64 {
	margin := edge * c.unit
	if len(p.Rows)+len(p.Columns) > 0 {
		margin = nameMargin * c.unit
	}
	if len(p.Cells) > 0 {
		return margin
	}
	for _, mark := range p.Marks {
		margin = max(margin, min(float64(mark.Radius)*gaugeBottom, nameMargin*c.unit))
	}
	return margin
}

func (c *canvas) grid(p *rules.Picture) {
	if p.Cell <= 0 || (p.Width+p.Height)/p.Cell > maxGridLines {
		return
	}
	c.printf(`<path class="grid" pointer-events="none" d="`)
	for x := p.Cell; x < p.Width; x += p.Cell {
		c.printf("M%d 0V%d", x, p.Height)
	}
	for y := p.Cell; y < p.Height; y += p.Cell {
		c.printf("M0 %dH%d", y, p.Width)
	}
	c.printf(`" stroke="%s" stroke-opacity="0.16" stroke-width="%v"/>`, inkOn(c.field), c.scaled(hairline))
}

// names are outside the field, and so take the colour of the page's text.
func (c *canvas) names(p *rules.Picture) {
	const pageInk = "currentColor"
	outside := c.scaled(-nameMargin / 2)
	side := length(p.Cell)
	for i, name := range p.Columns {
		c.text(name, length(i)*side+side/2, outside, c.scaled(textSize), pageInk)
	}
	for i, name := range p.Rows {
		c.text(name, outside, length(i)*side+side/2, c.scaled(textSize), pageInk)
	}
}

func (c *canvas) text(words string, x, y, size length, colour rules.Colour) {
	if words == "" {
		return
	}
	c.printf(`<text x="%v" y="%v" dy="0.35em" font-size="%v" fill="%s" pointer-events="none">%s</text>`,
		x, y, size, colour, html.EscapeString(words))
}

// A group is what every kind of shape has around its outline.
type group struct {
	class, title string
	// x and y are the origin of what is drawn inside it.
	x, y  int
	faded bool
	click *rules.Click
}

func (c *canvas) begin(g group) {
	c.printf(`<g class="%s" transform="translate(%d %d)"`, g.class, g.x, g.y)
	if g.faded {
		c.printf(` opacity="0.45"`)
	}
	if g.click != nil {
		// A click that is not JSON is the game's mistake, and leaves a shape that does nothing.
		click, _ := json.Marshal(g.click, json.Deterministic(true))
		c.printf(` data-click="%s"`, html.EscapeString(cmp.Or(string(click), "{}")))
	}
	if g.title == "" {
		c.printf(">")
		return
	}
	c.printf(` role="img"><title>%s</title>`, html.EscapeString(g.title))
}

func (c *canvas) end() { c.printf("</g>") }
