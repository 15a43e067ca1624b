package standings_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

func TestNoNameIsCutAndNoRowDropped(t *testing.T) {
	for text, name := range map[string]string{
		"Ada \"Ace\" L,RED\nblue,BLUE":                        `Ada "Ace" L`,
		"name,key\nAda \"Ace\" L,RED\nblue,BLUE":              `Ada "Ace" L`,
		"blue,BLUE\nAda \"Ace\" L,RED":                        `Ada "Ace" L`,
		"name,key\n\"Ace\" Ada,RED\n\"blue\",BLUE":            `"Ace" Ada`,
		"name,key\n\"Ada,RED\nblue,BLUE":                      `"Ada`,
		"\"Ada \"\"Ace\"\" L\",RED\nblue,BLUE":                `Ada "Ace" L`,
		"key,name\nRED,\"Smith, Al\"\nBLUE,blue,":             "Smith, Al",
		"name,key,note\nAl,RED,\"two\nlines\"\n\nblue,BLUE,x": "Al",
		"name,key\nAl,RED,a note\nblue,BLUE":                  "Al",
		",Al,RED,\n,blue,BLUE,":                               "Al",
		"RED  Smith, Al; \"Ace\"\nBLUE  blue\n":               `Smith, Al; "Ace"`, // as "player list" prints it
	} {
		got, err := standings.ReadRoster(strings.NewReader(expand(text)))
		if err != nil || !maps.Equal(got, standings.Roster{red: name, blue: "blue"}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestEveryBadRowIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"key,name\nRED,Smith, Al":                     "line 2: there are too many cells",
		"key,name,club\nRED,Smith, Al,":               "line 2: there are too many cells",
		"name,key\nSmith, Al,RED":                     "line 2: there are too many cells",
		"RED,Smith, Al\nBLUE,blue":                    "line 1: there are too many cells",
		"name,key\nred,RED,blue,BLUE":                 "line 2: there are too many cells",
		"name,key,club\n,,RED":                        "line 2: a key is 64 hex digits",
		"name,key\n\"red,RED\nblue\",BLUE":            "line 2: a quote is not closed",
		"red,abc\n\nblue,BLUE":                        `line 1: a key is 64 hex digits, and there is no header`,
		"name,key\n\"a\nb\",1\n,RED\n\nc,2":           "lines 2, 6: a key is 64 hex digits; line 4: a key has no name",
		"name,key\n" + strings.Repeat("a,b\n", 1e6):   "50, 51: a key is 64 hex digits; the rest of the file",
		strings.Repeat("a,b,c\n", 1e6) + "red,RED":    "in its first 1000 rows",
		"name,key\n" + strings.Repeat(",", 1e6) + "x": "line 2 is over the limit of 64 KiB",
	} {
		_, err := standings.ReadRoster(strings.NewReader(expand(text)))
		if !errors.Is(err, jsonfile.ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
}

func TestTheCSVIsMarkedAsUnicodeAndRatesOnlyThoseWhoPlayed(t *testing.T) {
	var plain, rated strings.Builder
	drew := standings.Record{Played: 1, Draws: 1}
	rows := []standings.Rated{
		{Row: standings.Row{Rank: 1, Name: "Zoë", Key: red, Record: drew}, Rating: 1500},
		{Row: standings.Row{Rank: 2, Name: "Al", Key: blue}, Rating: 1500},
	}
	if err := errors.Join(standings.WriteCSV(&plain, nil), standings.WriteRatedCSV(&rated, rows)); err != nil {
		t.Fatal(err)
	}
	const header = "\ufeffrank,name,key,played,wins,draws,losses,points"
	if plain.String() != header+"\n" {
		t.Errorf("got %q", plain.String())
	}
	if want := expand(header + ",rating\n1,Zoë,RED,1,0,1,0,0,1500\n2,Al,BLUE,0,0,0,0,0,\n"); rated.String() != want {
		t.Errorf("got %q, want %q", rated.String(), want)
	}
}
