package standings

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

const (
	// maxRosterBytes is the limit on a roster file, which is some 100,000 players.
	maxRosterBytes = 16 << 20
	// maxBadRows is how many rows an error names. Reading stops there.
	maxBadRows = 50
	// separators are those that a roster may have between its cells, in the order in which they are tried.
	separators = ",;\t| "
)

// A Roster gives players' names by their keys.
type Roster map[action.PublicKey]string

// Has reports whether a key is on the roster. It fits [Eligibility.OnRoster].
func (r Roster) Has(key action.PublicKey) bool {
	_, found := r[key]
	return found
}

// ReadRoster reads a CSV file with the columns "name" and "key", as spreadsheets
// save it: with commas, semicolons or tabs, in any order and letter case, and with
// other columns, empty rows or a title. A file of just names and keys needs no header,
// and the output of "player list" will do. An error names every bad row, up to 50.
func ReadRoster(r io.Reader) (Roster, error) {
	raw, err := jsonfile.Text(r, maxRosterBytes)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(raw) {
		return nil, jsonfile.Malformed(`the roster is not Unicode text; save it as "CSV UTF-8"`)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(raw))
	if err := checkLineLengths(text); err != nil {
		return nil, err
	}
	// The right separator is the one under which there is a header, or a key.
	for _, separator := range separators {
		if columns, found := findLayout(text, separator); found {
			return readPlayers(text, separator, columns)
		}
	}
	return nil, jsonfile.Malformed(`the roster has no columns "name" and "key" in its first %d rows`, maxLeadingRows)
}

func readPlayers(text string, separator rune, columns layout) (Roster, error) {
	roster := Roster{}
	var faults badRows
	for line, cells := range rowsOf(text, separator) {
		err := checkNoRowIsQuoted(cells)
		if err == nil && line > columns.headerLine {
			err = roster.add(cells, columns)
		}
		if err != nil {
			faults = append(faults, badRow{line: line, fault: err.Error()})
		}
		if len(faults) == maxBadRows {
			return nil, jsonfile.Malformed("%s; the rest of the file was not read", faults)
		}
	}
	if len(faults) > 0 {
		return nil, jsonfile.Malformed("%s", faults)
	}
	return roster, nil
}

var anyKey = regexp.MustCompile(`[[:xdigit:]]{64}`)

// checkNoRowIsQuoted finds two stray quotes that have made one cell of the rows between them.
func checkNoRowIsQuoted(cells []string) error {
	for _, cell := range cells {
		if strings.Contains(cell, "\n") && anyKey.MatchString(cell) {
			return errors.New("a quote is not closed until a later line")
		}
	}
	return nil
}

// add takes the player in a row, if it has one.
func (r Roster) add(cells []string, columns layout) error {
	if columns.mayLoseCells(cells) {
		return errors.New("there are too many cells, so put quotes around a name that has a comma")
	}
	name := cellAt(cells, columns.name)
	keyText := cellAt(cells, columns.key)
	if name == "" && keyText == "" && !slices.ContainsFunc(cells, isKey) {
		return nil
	}
	key, err := ParseKey(keyText)
	if err != nil && columns.headerLine == 0 {
		return fmt.Errorf(`%w, and there is no header "name,key"`, err)
	}
	if err != nil {
		return err
	}
	if name == "" {
		return errors.New("a key has no name")
	}
	if known, isKnown := r[key]; isKnown && known != name {
		return errors.New("a key is there twice, with different names")
	}
	r[key] = name
	return nil
}

func cellAt(cells []string, column int) string {
	if column >= len(cells) {
		return ""
	}
	return cells[column]
}

// A badRow is the line on which a row starts, and what is wrong with it.
type badRow struct {
	line  int
	fault string
}

type badRows []badRow

// String gives each fault once, with all of its lines.
func (rows badRows) String() string {
	var faults []string
	linesOf := map[string][]string{}
	for _, row := range rows {
		if linesOf[row.fault] == nil {
			faults = append(faults, row.fault)
		}
		linesOf[row.fault] = append(linesOf[row.fault], strconv.Itoa(row.line))
	}
	var parts []string
	for _, fault := range faults {
		lines := linesOf[fault]
		noun := english.PluralWord(len(lines), "line", "")
		parts = append(parts, fmt.Sprintf("%s %s: %s", noun, strings.Join(lines, ", "), fault))
	}
	return strings.Join(parts, "; ")
}

func isKey(text string) bool {
	_, err := ParseKey(text)
	return err == nil
}

// ParseKey reads a key as a person gives it, in either letter case.
func ParseKey(text string) (action.PublicKey, error) {
	var key action.PublicKey
	if err := key.UnmarshalText([]byte(strings.ToLower(text))); err != nil {
		return key, errors.New("a key is 64 hex digits")
	}
	return key, nil
}
