package bench

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
)

// The chart has two panels: a bar of stages for each comparison, and below them curves of
// seconds against the length of a match. This file lays them out, and the template draws them.

//go:embed chart.svg.tmpl
var chartSource string

var chartTemplate = template.Must(template.New("chart").Funcs(template.FuncMap{"px": pixels}).Parse(chartSource))

func pixels(x float64) string { return fmt.Sprintf("%.1f", x) }

// The chart's measures, in pixels. Both panels draw from x = 0 to plotWidth.
const (
	plotWidth  = 600
	plotHeight = 240
	// barsMargin is the height of the first panel, less that of its bars.
	barsMargin = 110
	// barPitch is the distance from the top of one bar to the top of the next.
	barPitch = 30
	// labelWidth is the narrowest part of a bar that has room for its percentage.
	labelWidth = 30
	// The second panel has a heading above its plot, and the labels of an axis below.
	plotMarginAbove = 50
	plotMarginBelow = 55
)

// These are Okabe and Ito's colours, which colour-blind readers can tell apart.
const (
	purple     = "#CC79A7"
	orange     = "#E69F00"
	vermillion = "#D55E00"
	green      = "#009E73"
	blue       = "#0072B2"
	skyBlue    = "#56B4E9"
	yellow     = "#F0E442"
	grey       = "#999999"
)

// A legendEntry gives a colour to the stages whose names start with Name.
type legendEntry struct {
	Name, Colour string
	X            float64
}

var stageColours = []legendEntry{
	{Name: replayStage, Colour: purple},
	{Name: keyLoadStage, Colour: orange},
	{Name: "solve", Colour: vermillion},
	{Name: "fft", Colour: green},
	{Name: "msm", Colour: blue},
	{Name: "check", Colour: skyBlue},
	{Name: storeStage, Colour: yellow},
	{Name: otherStage, Colour: grey},
}

var curveColours = []string{blue, vermillion}

// A chart is what the template draws.
type chart struct {
	*Report
	Height float64
	Legend []legendEntry
	Bars   []bar

	// LengthsTop is where the second panel's plot starts.
	LengthsTop float64
	Curves     []curve
	// Across and Up mark the axes of actions and of seconds.
	Across, Up []tick
}

// A bar shows the stages of one comparison.
type bar struct {
	Comparison
	Y     float64
	Parts []barPart
}

type barPart struct {
	Stage
	Colour, Label string
	X, Width      float64
}

// A curve shows one side's times for several lengths of match.
type curve struct {
	Name, Colour string
	// Scaled holds for a baseline, whose times are scaled from one measurement.
	Scaled bool
	Points []point
	// End is the last point, beside which the name goes.
	End point
}

type point struct {
	Length
	X, Y float64
}

type tick struct {
	At    float64
	Label string
}

// WriteChart draws the report as SVG: where the time of each proof goes, and how
// the time of a match grows with its length.
func (r *Report) WriteChart(w io.Writer) error {
	c := chart{Report: r, Legend: legend(), Bars: r.bars(), Curves: r.curves()}
	c.Height = float64(barsMargin + len(c.Bars)*barPitch)
	if len(c.Curves) > 0 {
		c.LengthsTop = c.Height + plotMarginAbove
		c.Height = c.LengthsTop + plotHeight + plotMarginBelow
		c.placeCurves()
	}
	return chartTemplate.Execute(w, c)
}

func legend() []legendEntry {
	entries := slices.Clone(stageColours)
	for i := range entries {
		entries[i].X = float64(i * plotWidth / len(entries))
	}
	return entries
}

func (r *Report) bars() []bar {
	var bars []bar
	for _, c := range r.Comparisons {
		if c.Name == setupJob {
			continue // Its stages are circuits, which the legend has no colours for.
		}
		y := float64(len(bars) * barPitch)
		bars = append(bars, bar{Comparison: c, Y: y, Parts: barParts(c.Stages)})
	}
	return bars
}

func barParts(stages []Stage) []barPart {
	total := 0.0
	for _, stage := range stages {
		total += stage.Seconds
	}
	var parts []barPart
	x := 0.0
	for _, stage := range stages {
		part := barPart{Stage: stage, Colour: colourOf(stage.Name), X: x, Width: plotWidth * stage.Seconds / total}
		if part.Width >= labelWidth {
			part.Label = fmt.Sprintf("%.0f%%", 100*stage.Seconds/total)
		}
		parts = append(parts, part)
		x += part.Width
	}
	return parts
}

// colourOf gives "leaf msm-a" and "fold msm-b2" the colour of "msm".
func colourOf(stage string) string {
	_, withoutRole, _ := strings.Cut(stage, " ")
	for _, entry := range stageColours {
		if strings.HasPrefix(stage, entry.Name) || strings.HasPrefix(withoutRole, entry.Name) {
			return entry.Colour
		}
	}
	return grey
}

// curves returns our curve and the baseline's, in one colour, for each comparison that has
// lengths. Their points are not yet placed.
func (r *Report) curves() []curve {
	var curves []curve
	coloursUsed := 0
	for _, c := range r.Comparisons {
		if len(c.Lengths) == 0 {
			continue
		}
		colour := curveColours[coloursUsed%len(curveColours)]
		coloursUsed++
		ours := curve{Name: c.Name, Colour: colour}
		theirs := curve{Name: c.Baseline, Colour: colour, Scaled: true}
		for _, length := range c.Lengths {
			ours.Points = append(ours.Points, point{Length: length})
			scaled := length
			scaled.Seconds = c.BaselineSeconds * float64(length.Actions) / float64(c.Actions)
			theirs.Points = append(theirs.Points, point{Length: scaled})
		}
		curves = append(curves, ours)
		if c.Theirs != nil {
			curves = append(curves, theirs)
		}
	}
	return curves
}

// placeCurves puts both axes on logarithmic scales, where a constant ratio is a constant gap.
func (c *chart) placeCurves() {
	var actions, seconds []float64
	for _, curve := range c.Curves {
		for _, p := range curve.Points {
			actions = append(actions, float64(p.Actions))
			seconds = append(seconds, p.Seconds)
		}
	}
	across := newLogScale(actions, 0, plotWidth)
	up := newLogScale(seconds, plotHeight, 0)
	c.Across = across.ticks()
	c.Up = up.ticks()
	for i := range c.Curves {
		points := c.Curves[i].Points
		for j, p := range points {
			points[j].X = across.place(float64(p.Actions))
			points[j].Y = up.place(p.Seconds)
		}
		c.Curves[i].End = points[len(points)-1]
	}
}

// A logScale maps the values from low to high onto the pixels from start to end.
type logScale struct{ low, high, start, end float64 }

func newLogScale(values []float64, start, end float64) logScale {
	const (
		// margin is the factor by which the scale goes past the values, at each end.
		margin = 1.25
		// A saved report may hold any number, and these keep the scale finite.
		least, most = 1e-3, 1e9
	)
	clamp := func(v float64) float64 { return min(max(v, least), most) }
	low := clamp(slices.Min(values)) / margin
	high := clamp(slices.Max(values)) * margin
	return logScale{low: low, high: high, start: start, end: end}
}

func (s logScale) place(v float64) float64 {
	return s.start + (s.end-s.start)*math.Log(v/s.low)/math.Log(s.high/s.low)
}

// ticks marks 1, 2 and 5 times each power of ten.
func (s logScale) ticks() []tick {
	var ticks []tick
	lowestExponent := int(math.Floor(math.Log10(s.low)))
	for exponent := lowestExponent; math.Pow10(exponent) < s.high; exponent++ {
		for _, digit := range []float64{1, 2, 5} {
			v := digit * math.Pow10(exponent)
			if s.low <= v && v <= s.high {
				ticks = append(ticks, tick{At: s.place(v), Label: fmt.Sprintf("%.6g", v)})
			}
		}
	}
	return ticks
}
