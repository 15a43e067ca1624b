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

//go:embed chart.svg.tmpl
var chartSource string

var chartTemplate = template.Must(template.New("chart").Funcs(template.FuncMap{
	"px": func(x float64) string { return fmt.Sprintf("%.1f", x) },
}).Parse(chartSource))

// The chart's measures, in pixels. Both panels draw from x = 0 to plotWidth.
const (
	plotWidth  = 600
	plotHeight = 240
	barPitch   = 30
	// labelWidth is the narrowest part of a bar that has room for its percentage.
	labelWidth = 30
)

// A swatch is a colour and what it stands for. The colours are Okabe and Ito's,
// which colour-blind readers can tell apart.
type swatch struct {
	Name, Colour string
	X            float64
}

// stageKinds group the stages, by the start of their names.
var stageKinds = []swatch{
	{Name: "replay", Colour: "#CC79A7"}, {Name: "key load", Colour: "#E69F00"}, {Name: "solve", Colour: "#D55E00"},
	{Name: "fft", Colour: "#009E73"}, {Name: "msm", Colour: "#0072B2"}, {Name: "check", Colour: "#56B4E9"},
	{Name: storeStage, Colour: "#F0E442"}, {Name: otherStage, Colour: "#999999"},
}

var curveColours = []string{"#0072B2", "#D55E00"}

type chart struct {
	*Report
	Legend             []swatch
	Bars               []bar
	LengthsTop, Height float64
	Curves             []curve
	Across, Up         []tick
}

type bar struct {
	Comparison
	Y     float64
	Parts []part
}

type part struct {
	Stage
	Colour, Label string
	X, Width      float64
}

type curve struct {
	Name, Colour string
	Scaled       bool
	Points       []point
	End          point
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
	c := chart{Report: r}
	for i, kind := range stageKinds {
		kind.X = float64(i * plotWidth / len(stageKinds))
		c.Legend = append(c.Legend, kind)
	}
	for _, comparison := range r.Comparisons {
		if comparison.Name != "setup" { // its stages are circuits
			c.Bars = append(c.Bars, newBar(comparison, float64(len(c.Bars)*barPitch)))
		}
	}
	c.LengthsTop = float64(160 + len(c.Bars)*barPitch)
	c.Height = c.LengthsTop - 50
	if c.plotLengths() {
		c.Height = c.LengthsTop + plotHeight + 55
	}
	return chartTemplate.Execute(w, c)
}

func newBar(c Comparison, y float64) bar {
	b := bar{Comparison: c, Y: y}
	total := 0.0
	x := 0.0
	for _, stage := range c.Stages {
		total += stage.Seconds
	}
	for _, stage := range c.Stages {
		p := part{Stage: stage, Colour: kindOf(stage.Name).Colour, X: x, Width: plotWidth * stage.Seconds / total}
		x += p.Width
		if p.Width >= labelWidth {
			p.Label = fmt.Sprintf("%.0f%%", 100*stage.Seconds/total)
		}
		b.Parts = append(b.Parts, p)
	}
	return b
}

func kindOf(stage string) swatch {
	stage = strings.TrimPrefix(strings.TrimPrefix(stage, leafPrefix), foldPrefix)
	if i := slices.IndexFunc(stageKinds, func(k swatch) bool { return strings.HasPrefix(stage, k.Name) }); i >= 0 {
		return stageKinds[i]
	}
	return stageKinds[len(stageKinds)-1]
}

// plotLengths draws seconds against actions, both on logarithmic scales, where a
// constant ratio is a constant gap. It reports whether there was anything to draw.
func (c *chart) plotLengths() bool {
	var actions, seconds []float64
	add := func(line curve, lengths []Length) {
		for _, l := range lengths {
			line.Points = append(line.Points, point{Length: l})
			actions = append(actions, float64(l.Actions))
			seconds = append(seconds, l.Seconds)
		}
		c.Curves = append(c.Curves, line)
	}
	drawn := 0
	for _, comparison := range c.Comparisons {
		if len(comparison.Lengths) == 0 {
			continue
		}
		colour := curveColours[drawn%len(curveColours)]
		drawn++
		add(curve{Name: comparison.Name, Colour: colour}, comparison.Lengths)
		if comparison.Theirs != nil {
			scaled := slices.Clone(comparison.Lengths)
			for i, l := range scaled {
				scaled[i].Seconds = comparison.BaselineSeconds * float64(l.Actions) / float64(comparison.Actions)
			}
			add(curve{Name: comparison.Baseline, Colour: colour, Scaled: true}, scaled)
		}
	}
	if drawn == 0 {
		return false
	}
	var x, y func(float64) float64
	x, c.Across = logScale(actions, 0, plotWidth)
	y, c.Up = logScale(seconds, plotHeight, 0)
	for i := range c.Curves {
		line := &c.Curves[i]
		for j, p := range line.Points {
			line.End = point{p.Length, x(float64(p.Actions)), y(p.Seconds)}
			line.Points[j] = line.End
		}
	}
	return true
}

// logScale maps values, with a margin, to pixels, and marks 1, 2 and 5 in each decade.
func logScale(values []float64, from, to float64) (place func(float64) float64, ticks []tick) {
	const margin, least, most = 1.25, 1e-3, 1e9
	low := min(max(slices.Min(values), least), most) / margin
	high := min(max(slices.Max(values), least), most) * margin
	place = func(v float64) float64 { return from + (to-from)*math.Log(v/low)/math.Log(high/low) }
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) < high; exponent++ {
		for _, digit := range []float64{1, 2, 5} {
			if v := digit * math.Pow10(exponent); low <= v && v <= high {
				ticks = append(ticks, tick{place(v), fmt.Sprintf("%.6g", v)})
			}
		}
	}
	return place, ticks
}
