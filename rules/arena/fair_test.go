package arena

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func TestFairSetupFavoursNoSeat(t *testing.T) {
	text, err := Game.FairOptions()
	if err != nil {
		t.Fatal(err)
	}
	if err := Game.CheckStandard(text); err != nil {
		t.Fatal(err)
	}
	var o Options
	if err := json.Unmarshal(text, &o); err != nil {
		t.Fatal(err)
	}
	if *o.MaxTurns%2 != 0 {
		t.Errorf("one seat has more of the %d turns", *o.MaxTurns)
	}
	half := len(o.Pieces) / 2
	for i, ours := range o.Pieces[:half] {
		theirs := o.Pieces[half+i]
		if ours.Seat != 0 || theirs.Seat != 1 || ours.Unit != theirs.Unit || ours.X != theirs.X ||
			ours.Y != *o.Length-1-theirs.Y {
			t.Errorf("%+v does not mirror %+v", theirs, ours)
		}
		stats, err := ours.stats()
		if err != nil || stats.Movement+max(stats.Range, meleeReach) >= theirs.Y-ours.Y {
			t.Errorf("the %s can attack in the first turn (%v)", ours.Unit, err)
		}
	}
}
