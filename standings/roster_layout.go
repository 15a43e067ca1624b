package standings

import (
	"slices"
	"strings"
)

// maxLeadingRows is how far into a file the header, or the first key, may be.
const maxLeadingRows = 1000

// A layout says which cells of a row hold a player.
type layout struct {
	// name and key are columns, counted from 0.
	name, key int
	// width is the number of cells that a row should have.
	width int
	// headerLine is 0 if there is no header.
	headerLine int
}

// findLayout takes the layout from the header, or else from the first row that has a key.
func findLayout(text string, separator rune) (columns layout, found bool) {
	rowsLeft := maxLeadingRows
	for line, cells := range rowsOf(text, separator) {
		if key := slices.IndexFunc(cells, isKey); key >= 0 {
			return layoutWithoutHeader(cells, key), true
		}
		name := findHeading(cells, "name", "player", "playername")
		key := findHeading(cells, "key", "publickey", "playerkey")
		if name >= 0 && key >= 0 {
			return layout{name: name, key: key, width: len(cells), headerLine: line}, true
		}
		rowsLeft--
		if rowsLeft == 0 {
			break
		}
	}
	return layout{}, false
}

// layoutWithoutHeader expects a name and a key side by side, after any empty columns.
func layoutWithoutHeader(cells []string, key int) layout {
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	if key == first {
		return layout{key: first, name: first + 1, width: first + 2}
	}
	return layout{name: first, key: first + 1, width: first + 2}
}

var withoutWordBreaks = strings.NewReplacer(" ", "", "_", "", "-", "")

// findHeading returns the column that has one of some headings, however it is spelt, or -1.
func findHeading(cells []string, headings ...string) int {
	return slices.IndexFunc(cells, func(cell string) bool {
		heading := withoutWordBreaks.Replace(strings.ToLower(cell))
		return slices.Contains(headings, heading)
	})
}

// mayLoseCells reports whether a row's extra cells could hold a part of its name, or another player.
func (l layout) mayLoseCells(cells []string) bool {
	if len(cells) <= l.width {
		return false
	}
	afterName := cells[l.name+1]
	keyFollowsName := l.key == l.name+1 && isKey(afterName)
	nameGoesOn := afterName != "" && !keyFollowsName
	return nameGoesOn || slices.ContainsFunc(cells[l.width:], isKey)
}
