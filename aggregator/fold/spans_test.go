package fold

import (
	"fmt"
	"slices"
	"testing"
)

// Every proof in these folds is good. Only their arrangement is at fault.
func TestBrokenSpans(t *testing.T) {
	type flagged struct{ from, to, starts, pads int64 }
	type slots [narrow]flagged
	for name, c := range map[string]struct {
		slots slots
		claim []Span
	}{
		"gap": {
			slots{{1, 2, 1, 0}, {2, 3, 0, 0}, {4, 5, 0, 0}, {5, 6, 0, 0}}, []Span{span(1, 6)},
		},
		"swap": {
			slots{{1, 2, 1, 0}, {3, 4, 0, 0}, {2, 3, 0, 0}, {4, 5, 0, 0}}, []Span{span(1, 5)},
		},
		"repeat": {
			slots{{1, 2, 1, 0}, {2, 3, 0, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}}, []Span{span(1, 4)},
		},
		"gap flagged as a start": {
			slots{{1, 2, 1, 0}, {2, 3, 0, 0}, {4, 5, 1, 0}, {5, 6, 0, 0}}, []Span{span(1, 6)},
		},
		"gap flagged as padding": {
			slots{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {3, 9, 0, 1}}, []Span{span(1, 9)},
		},
		"padding from elsewhere": {
			slots{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {9, 4, 0, 1}}, []Span{span(1, 4)},
		},
		"padding that extends": {
			slots{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {4, 5, 0, 1}}, []Span{span(1, 5)},
		},
		"padding that hides": {
			slots{{1, 2, 1, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}, {4, 5, 0, 1}}, []Span{span(1, 4)},
		},
		"padding in the middle": {
			slots{{1, 2, 1, 0}, {1, 2, 0, 1}, {2, 3, 0, 0}, {3, 4, 0, 0}}, []Span{span(1, 4)},
		},
		"padding that starts": {
			slots{{1, 1, 1, 0}, {1, 1, 0, 0}, {1, 1, 0, 0}, {1, 1, 1, 1}}, []Span{span(1, 1), span(1, 1)},
		},
		"padding throughout": {
			slots{{1, 2, 1, 1}, {1, 2, 0, 1}, {1, 2, 0, 1}, {1, 2, 0, 1}}, []Span{span(1, 2)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			fold := narrowFold(ours().chain(1)).claim(c.claim...)
			for i, s := range c.slots {
				fold.Slots[i] = slotOf(ours().leaf(state(s.from), state(s.to)))
				fold.Slots[i].Starts = s.starts
				fold.Slots[i].Pads = s.pads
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
	wantOnlyTheseFlags(t, 2*slots, allowed, func(flags []variable) error { return linked.check(append(flags, 7)) })
}

// wantOnlyTheseFlags tries every value from −1 to 2 in each flag. Those that are allowed are written end to end.
func wantOnlyTheseFlags(t *testing.T, count int, allowed []string, solve func(flags []variable) error) {
	for n := range 1 << (2 * count) {
		var flags []variable
		var written string
		for i := range count {
			flag := n>>(2*i)&3 - 1
			flags = append(flags, flag)
			written += fmt.Sprint(flag)
		}
		if err := solve(flags); (err == nil) != slices.Contains(allowed, written) {
			t.Errorf("flags %v: got %v", flags, err)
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
