package standings_test

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

func TestSelectCountsEachEligibleUndisputedMatchOnce(t *testing.T) {
	matches := results("a>b a>c a>z")
	repeated := matches[0]
	disputed := otherEnding(matches[1])
	roster := standings.Roster{{'a'}: "a", {'b'}: "b", {'c'}: "c"}

	got := standings.Select(append(matches, repeated, disputed), standings.Eligibility{OnRoster: roster.Has})
	if len(got.Counted) != 1 || got.Counted[0].Match != repeated.Match {
		t.Errorf("counted %+v", got.Counted)
	}
	if !slices.Equal(got.Disputed, []game.Digest{disputed.Match}) {
		t.Errorf("disputed %v", got.Disputed)
	}
	if len(got.Excluded) != 1 || got.Excluded[0].Code != "not_on_roster" {
		t.Errorf("excluded %+v", got.Excluded)
	}
}

func TestTheLargestEventComesFirst(t *testing.T) {
	matches := results("a>b a>b a>b")
	matches[1].Context = "cup"
	matches[2].Context = "cup"
	got := standings.Select(matches, standings.Eligibility{AnyContext: true}).Events
	if !slices.Equal(got, []standings.Event{{Context: "cup", Matches: 2}, {Matches: 1}}) {
		t.Errorf("got %v", got)
	}
}

func TestWithoutRepeatsKeepsBothSidesOfADispute(t *testing.T) {
	match := results("a>b")[0]
	unfinished := aggregator.Summary{Match: match.Match}
	got := standings.WithoutRepeats([]aggregator.Summary{match, match, unfinished, otherEnding(match)})
	if want := []aggregator.Summary{match, unfinished, otherEnding(match)}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestACountedResultNeedsAProofOrARuling(t *testing.T) {
	matches := results("a>b c>d")
	id := matches[0].Match
	cases := []struct {
		name    string
		winner  int
		ruled   []game.Digest
		wantErr error
	}{
		{name: "as proved", winner: 0},
		{name: "as ruled", winner: 1, ruled: []game.Digest{id}},
		{name: "neither", winner: 1, wantErr: standings.ErrNotShown},
		{name: "ruled for no seat", winner: 2, ruled: []game.Digest{id}, wantErr: standings.ErrNotShown},
	}
	for _, c := range cases {
		written := standings.CountedFile{Winners: map[game.Digest]*int{id: &c.winner}, Ruled: c.ruled}
		text, err := written.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		file, err := standings.ReadCounted(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := file.Select(matches)
		if !errors.Is(err, c.wantErr) {
			t.Errorf("%s: got %v", c.name, err)
		}
		if err == nil && (len(got.Counted) != 1 || *got.Counted[0].Winner != c.winner) {
			t.Errorf("%s: counted %+v", c.name, got.Counted)
		}
	}
}
