package standings_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

// results expands words such as "a>b" and "a=b".
func results(words string) (matches []aggregator.Summary) {
	for word := range strings.FieldsSeq(words) {
		m := aggregator.Summary{Players: []action.PublicKey{{word[0]}, {word[2]}}, Outcome: game.Outcome{Finished: true}}
		if word[1] == '>' {
			m.Winner = new(0)
		}
		matches = append(matches, m)
	}
	return matches
}

func TestRanking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for words, want := range map[string]string{
		"b>a a>c d>b a>d b>c c=d": "1b:2-0-1 2a:2-0-1 3d:1-1-1 4c:0-1-2 5z:0-0-0", // b beat a
		"a>b b>c c>a":             "1a:1-0-1 1b:1-0-1 1c:1-0-1 4z:0-0-0",
		"a=c a=d b>e":             "1b:1-0-0 2a:0-2-0 3c:0-1-0 3d:0-1-0 5e:0-0-1 5z:0-0-0", // b has more wins
	} {
		matches := results(words)
		for range 5 {
			random.Shuffle(len(matches), func(i, j int) { matches[i], matches[j] = matches[j], matches[i] })
			var got []string
			for _, r := range standings.Tally(matches, standings.Roster{{'z'}: "absent"}) {
				got = append(got, fmt.Sprintf("%d%c:%d-%d-%d", r.Rank, r.Key[0], r.Wins, r.Draws, r.Losses))
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %v", words, got)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", " @SUM(A1)": " '@SUM(A1)", "\t-2": "\t'-2", "a;=b": "a;'=b", "north-east, \"+\"": "north-east, \"+\"", "Zoë\nB": "Zoë\nB",
	} {
		var text strings.Builder
		if err := standings.WriteCSV(&text, []standings.Row{{Name: name}}); err != nil {
			t.Fatal(err)
		}
		if rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll(); err != nil || rows[1][1] != want {
			t.Errorf("%q: got %q, %v", name, rows, err)
		}
	}
}

var (
	red, blue = action.PublicKey{0xab}, action.PublicKey{0xcd}
	expand    = strings.NewReplacer("RED", red.String(), "BLUE", blue.String(), "UPPER", strings.ToUpper(blue.String())).Replace
)

func TestRostersAsSpreadsheetsSaveThem(t *testing.T) {
	want := standings.Roster{red: "red, the first", blue: "blü"}
	for _, text := range []string{
		"name,key\n\"red, the first\",RED\nblü,BLUE",
		"\ufeffKey;Club;Name\r\nRED;;red, the first\r\n;;\r\n\r\nUPPER;x; blü \r\n",
		"sep=;\nSpring cup;\n;\nPlayer;Public key\nred, the first;RED\nblü;BLUE\nblü;BLUE\n",
		"red, the first\tRED\rblü\tBLUE\r",
		"name, key,,\n\"red, the first\", \"RED\",,\nblü, BLUE\n",
	} {
		if got, err := standings.ReadRoster(strings.NewReader(expand(text))); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"name,key\nred,RED\nblue,1.2E+63": "line 3: a key is 64 hex digits",
		"name,key\nred,RED\nblue":         "line 3: a key is 64 hex digits",
		"red,abc\nblue,BLUE":              "line 1",
		"name,key\n,RED":                  "line 2: a key has no name",
		"name,key\nred,RED\nblue,RED":     "twice",
		"name,key\nbl\xfc,BLUE":           "CSV UTF-8",
		"name,club\nred,x":                "no columns",
	} {
		if _, err := standings.ReadRoster(strings.NewReader(expand(text))); !errors.Is(err, jsonfile.ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzRoster(f *testing.F) {
	f.Add(expand("name,key\nred,RED\n\"blue\",BLUE\n"))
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
