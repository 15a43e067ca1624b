package fold

import (
	"fmt"
	"slices"
	"testing"
)

// Every proof in these folds is good. Only their arrangement is at fault.
func TestBrokenSpans(t *testing.T) {
	type flagged struct{ from, to, starts, pads int64 }
	for name, c := range map[string]struct {
		slots [narrow]flagged
		claim []Span
	}{
		"gap":                    {[...]flagged{{1, 2, 1, 0}, {2, 3, 0, 0}, {4, 5, 0, 0}, {5, 6, 0, 0}}, []Span{span(1, 6)}},
		"swap":                   {[...]flagged{{1, 2, 1, 0}, {3, 4, 0, 0}, {2, 3, 0, 0}, {4, 5, 0, 0}}, []Span{span(1, 5)}},
		"repeat":                 {[...]flagged{{1, 2, 1, 0}, {2, 3, 0, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}}, []Span{span(1, 4)}},
		"gap flagged as a start": {[...]flagged{{1, 2, 1, 0}, {2, 3, 0, 0}, {4, 5, 1, 0}, {5, 6, 0, 0}}, []Span{span(1, 6)}},
		"gap flagged as padding": {[...]flagged{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {3, 9, 0, 1}}, []Span{span(1, 9)}},
		"padding from elsewhere": {[...]flagged{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {9, 4, 0, 1}}, []Span{span(1, 4)}},
		"padding that extends":   {[...]flagged{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {4, 5, 0, 1}}, []Span{span(1, 5)}},
		"padding that hides":     {[...]flagged{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {4, 5, 0, 1}}, []Span{span(1, 4)}},
		"padding in the middle":  {[...]flagged{{1, 2, 1, 0}, {1, 2, 0, 1}, {2, 3, 0, 0}, {3, 4, 0, 0}}, []Span{span(1, 4)}},
		"padding that starts":    {[...]flagged{{1, 1, 1, 0}, {1, 1, 0, 0}, {1, 1, 0, 0}, {1, 1, 1, 1}}, []Span{span(1, 1), span(1, 1)}},
		"padding throughout":     {[...]flagged{{1, 2, 1, 1}, {1, 2, 0, 1}, {1, 2, 0, 1}, {1, 2, 0, 1}}, []Span{span(1, 2)}},
	} {
		t.Run(name, func(t *testing.T) {
			fold := narrowFold(ours().chain(1)).claim(c.claim...)
			for i, s := range c.slots {
				fold.Slots[i] = slotOf(ours().leaf(state(s.from), state(s.to)))
				fold.Slots[i].Starts, fold.Slots[i].Pads = s.starts, s.pads
			}
			wantRefused(t, solve(narrowSystem(), fold))
		})
	}
}

// With one state throughout, every link holds, and only the flags are in question.
func TestEveryCombinationOfFlags(t *testing.T) {
	const slots = 3
	linked := newGadget(2*slots+1, func(b builder, in []variable) []variable {
		var s []slot
		for i := range slots {
			s = append(s, slot{From: in[2*slots], To: in[2*slots], Starts: in[2*i], Pads: in[2*i+1]})
		}
		b.assertLinked(s)
		return nil
	})
	const starts, continues, pads = "10", "00", "01"
	allowed := []string{
		starts + starts + starts, starts + starts + continues, starts + starts + pads,
		starts + continues + starts, starts + continues + continues, starts + continues + pads,
		starts + pads + pads,
	}
	for n := range 1 << (4 * slots) {
		var in []variable
		var flags string
		for i := range 2 * slots {
			flag := n>>(2*i)&3 - 1 // from −1 to 2
			in = append(in, flag)
			flags = flags + fmt.Sprint(flag)
		}
		if err := linked.check(append(in, 7)); (err == nil) != slices.Contains(allowed, flags) {
			t.Errorf("flags %v: got %v", in, err)
		}
	}
}

func TestOnlyTheFoldedSpansCanBeClaimed(t *testing.T) {
	leaves := mixedLeaves()
	first := span(1, 3)
	second := span(7, 8)
	wantAccepted(t, solve(narrowSystem(), narrowFold(leaves).claim(first, second)))
	for name, spans := range map[string][]Span{
		"none":          nil,
		"first dropped": {second},
		"last dropped":  {first},
		"repeated":      {first, second, second},
		"empty added":   {first, second, span(0, 0)},
		"reordered":     {second, first},
		"joined":        {span(1, 8)},
		"split":         {span(1, 2), span(2, 3), second},
		"cut short":     {span(1, 2), second},
		"late start":    {span(2, 3), second},
		"reversed":      {first, span(8, 7)},
	} {
		t.Run(name, func(t *testing.T) {
			wantRefused(t, solve(narrowSystem(), narrowFold(leaves).claim(spans...)))
		})
	}
}
