package standings_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

func readRoster(text string) (standings.Roster, error) {
	return standings.ReadRoster(strings.NewReader(withKeys(text)))
}

func expectRefused(t *testing.T, text, fault string) {
	t.Helper()
	_, err := readRoster(text)
	if !errors.Is(err, jsonfile.ErrMalformed) || !strings.Contains(err.Error(), fault) {
		t.Errorf("%.50q: got %v, want %q", text, err, fault)
	}
}

func TestNoNameIsCutAndNoRowDropped(t *testing.T) {
	redNameIn := map[string]string{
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
	}
	for text, name := range redNameIn {
		got, err := readRoster(text)
		if err != nil || !maps.Equal(got, standings.Roster{red: name, blue: "blue"}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestEveryBadRowIsNamed(t *testing.T) {
	faultOf := map[string]string{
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
	}
	for text, fault := range faultOf {
		expectRefused(t, text, fault)
	}
}

func TestRostersAsSpreadsheetsSaveThem(t *testing.T) {
	want := standings.Roster{red: "red, the first", blue: "blü"}
	texts := []string{
		"name,key\n\"red, the first\",RED\nblü,BLUE",
		"\ufeffKey;Club;Name\r\nRED;;red, the first\r\n;;\r\n\r\nUPPER;x; blü \r\n",
		"sep=;\nSpring cup;\n;\nPlayer;Public key\nred, the first;RED\nblü;BLUE\nblü;BLUE\n",
		"red, the first\tRED\rblü\tBLUE\r",
		"name, key,,\n\"red, the first\", \"RED\",,\nblü, BLUE\n",
	}
	for _, text := range texts {
		if got, err := readRoster(text); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestRostersAsSpreadsheetsSpoilThem(t *testing.T) {
	faultOf := map[string]string{
		"name,key\nred,RED\nblue,1.2E+63": "line 3: a key is 64 hex digits",
		"name,key\nred,RED\nblue":         "line 3: a key is 64 hex digits",
		"red,abc\nblue,BLUE":              "line 1",
		"name,key\n,RED":                  "line 2: a key has no name",
		"name,key\nred,RED\nblue,RED":     "twice",
		"name,key\nbl\xfc,BLUE":           "CSV UTF-8",
		"name,club\nred,x":                "no columns",
	}
	for text, fault := range faultOf {
		expectRefused(t, text, fault)
	}
}

func FuzzRoster(f *testing.F) {
	f.Add(withKeys("name,key\nred,RED\n\"blue\",BLUE\n"))
	f.Fuzz(func(t *testing.T, text string) {
		roster, err := standings.ReadRoster(strings.NewReader(text))
		if err != nil {
			if !errors.Is(err, jsonfile.ErrMalformed) {
				t.Error(err)
			}
			return
		}
		var table strings.Builder
		if err := standings.WriteCSV(&table, standings.Tally(nil, roster)); err != nil {
			t.Fatal(err)
		}
		again, err := standings.ReadRoster(strings.NewReader(table.String()))
		if err != nil || len(again) != len(roster) {
			t.Errorf("the standings are no roster: %v", err)
		}
	})
}
