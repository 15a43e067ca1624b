package svg_test

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/svg"
)

// everyShape has one of each, with these words and this colour wherever it can.
func everyShape(words string, colour rules.Colour, n int) *rules.Picture {
	click := rules.Gives(n, words)
	return &rules.Picture{
		Width: n, Height: n, Cell: n / 4, Colour: colour, Caption: words,
		Rows: []string{words}, Columns: []string{words},
		Cells: []rules.Cell{{Colour: colour, Label: words, Title: words, Click: click}},
		Rects: []rules.Rect{{Width: n, Height: n, Colour: colour, Label: words, Title: words, Click: click}},
		Marks: []rules.Mark{{
			Radius: n, Seat: n, Colour: colour, ID: words, Label: words, Title: words, Click: click,
			Ringed: true, Gauge: n, GaugeMax: n, Reach: n,
		}},
		Lines:  []rules.Line{{ToX: n, Colour: colour, Arrow: true, Dashed: true, Title: words}},
		Labels: []rules.Label{{Text: words, Size: n, Colour: colour}},
	}
}

// outline returns the names of a drawing's elements and attributes, and fails on a number that is none.
func outline(t *testing.T, drawing string) string {
	var names []string
	decoder := xml.NewDecoder(strings.NewReader(drawing))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return strings.Join(names, " ")
		}
		if err != nil {
			t.Fatalf("%v in %s", err, drawing)
		}
		element, _ := token.(xml.StartElement)
		names = append(names, element.Name.Local)
		for _, attribute := range element.Attr {
			names = append(names, attribute.Name.Local)
			if strings.Contains(attribute.Value, "NaN") || strings.Contains(attribute.Value, "Inf") {
				t.Errorf("%s is %s", attribute.Name.Local, attribute.Value)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = `"/><script>alert('&')</script><g onload="x`
	plain := outline(t, svg.Render(everyShape("a", rules.Red, 100), nil))
	if got := outline(t, svg.Render(everyShape(hostile, hostile, 100), nil)); got != plain {
		t.Errorf("the words changed the drawing from\n%s\nto\n%s", plain, got)
	}
}

func TestAnySizeIsDrawn(t *testing.T) {
	for _, n := range []int{-5, 0, 1, 4, 1 << 30} {
		outline(t, svg.Render(everyShape("a", "", n), &rules.Picture{}))
	}
	fine := svg.Render(&rules.Picture{Width: 1 << 30, Height: 1 << 30, Cell: 1}, nil)
	if strings.Contains(fine, "grid") {
		t.Error("a grid of a billion lines is drawn")
	}
}

func TestAShapeCarriesItsClickAndTitle(t *testing.T) {
	cell := rules.Cell{Row: 1, Column: 2, Title: "square 9", Click: rules.Gives(9, "from", "to")}
	got := svg.Render(&rules.Picture{Width: 80, Height: 80, Cell: 10, Cells: []rules.Cell{cell}}, nil)
	const want = `transform="translate(20 10)" data-click="{&#34;params&#34;:[{&#34;from&#34;:9},{&#34;to&#34;:9}]}"` +
		` role="img"><title>square 9</title>`
	if !strings.Contains(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestWhatAnActionDidIsShown(t *testing.T) {
	a := rules.Mark{ID: "a", X: 1}
	b := rules.Mark{ID: "b", X: 2}
	for name, c := range map[string]struct {
		before, now     []rules.Mark
		lines           []rules.Line
		changed, trails int
	}{
		"one is taken":    {before: []rules.Mark{a, b}, now: []rules.Mark{b}},
		"one jumps":       {before: []rules.Mark{a, b}, now: []rules.Mark{{ID: "b"}}, changed: 1, trails: 1},
		"one is crowned":  {before: []rules.Mark{a}, now: []rules.Mark{{ID: "a", X: 1, Ringed: true}}, changed: 1},
		"a click is new":  {before: []rules.Mark{a}, now: []rules.Mark{{ID: "a", X: 1, Click: rules.Gives(1, "p")}}},
		"known by index":  {before: []rules.Mark{{X: 1}}, now: []rules.Mark{{X: 2}}, changed: 1, trails: 1},
		"no index serves": {before: []rules.Mark{{X: 1}, {X: 3}}, now: []rules.Mark{{X: 2}}},
		"its own arrow":   {before: []rules.Mark{a}, now: []rules.Mark{{ID: "a"}}, lines: []rules.Line{{}}, changed: 1},
	} {
		got := svg.Render(&rules.Picture{Marks: c.now, Lines: c.lines}, &rules.Picture{Marks: c.before})
		if strings.Count(got, " changed") != c.changed || strings.Count(got, "dasharray") != c.trails {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
