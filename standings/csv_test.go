package standings_test

import (
	"bytes"
	"encoding/csv"
	"maps"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/standings"
)

func TestNamesStayText(t *testing.T) {
	cellOf := map[string]string{
		"=1+1":              "'=1+1",
		" @SUM(A1)":         " '@SUM(A1)",
		"\t-2":              "\t'-2",
		"a;=b":              "a;'=b",
		"north-east, \"+\"": "north-east, \"+\"",
		"Zoë\nB":            "Zoë\nB",
	}
	for name, want := range cellOf {
		var text bytes.Buffer
		if err := standings.WriteCSV(&text, []standings.Row{{Name: name}}); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(&text).ReadAll()
		if err != nil || rows[1][1] != want {
			t.Errorf("%q: got %q, %v", name, rows, err)
		}
	}
}

func TestTheCSVIsMarkedAsUnicodeAndRatesOnlyThoseWhoPlayed(t *testing.T) {
	const header = "\ufeffrank,name,key,played,wins,draws,losses,points"
	var plain strings.Builder
	if err := standings.WriteCSV(&plain, nil); err != nil {
		t.Fatal(err)
	}
	if plain.String() != header+"\n" {
		t.Errorf("got %q", plain.String())
	}

	drew := standings.Record{Played: 1, Draws: 1}
	rows := []standings.Rated{
		{Row: standings.Row{Rank: 1, Name: "Zoë", Key: red, Record: drew}, Rating: 1500},
		{Row: standings.Row{Name: "Al", Key: blue}, Rating: 1500},
	}
	var rated strings.Builder
	if err := standings.WriteRatedCSV(&rated, rows); err != nil {
		t.Fatal(err)
	}
	want := withKeys(header + ",rating\n1,Zoë,RED,1,0,1,0,0,1500\n,Al,BLUE,0,0,0,0,0,\n")
	if rated.String() != want {
		t.Errorf("got %q, want %q", rated.String(), want)
	}
}

func TestAWrittenRosterNamesEveryone(t *testing.T) {
	rows := []standings.Rated{{Row: standings.Row{Name: "Zoë", Key: red}}, {Row: standings.Row{Key: blue}}}
	var text bytes.Buffer
	if err := standings.WriteRoster(&text, rows); err != nil {
		t.Fatal(err)
	}
	got, err := standings.ReadRoster(&text)
	if err != nil || !maps.Equal(got, standings.Roster{red: "Zoë", blue: "cd00000000000000"}) {
		t.Errorf("got %v, %v", got, err)
	}
}
