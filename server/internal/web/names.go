package web

import (
	"strings"
	"unicode"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/standings"
)

// Names are what pages call a competition's present and former players. Nil has none, and gives keys.
type Names struct {
	roster     standings.Roster
	successors standings.Successors
	// holders counts the players who have each name, as it looks. It is made when it is first needed.
	holders map[string]int
}

// NewNames takes the names of all the keys that players have had. The result is for one request.
func NewNames(roster standings.Roster, successors standings.Successors) *Names {
	return &Names{roster: roster, successors: successors}
}

// A Name is how a page shows one player.
type Name struct {
	Text string
	// Key is the one that has the player's record now.
	Key action.PublicKey
	// IsShared holds if another player has the same name, so that only the key tells them apart.
	IsShared bool
}

// Name returns what a page calls a player.
func (n *Names) Name(key action.PublicKey) Name {
	if n == nil || n.roster[key] == "" {
		return Name{Text: short(key), Key: key}
	}
	if n.holders == nil {
		n.countHolders()
	}
	text := n.roster[key]
	return Name{Text: text, Key: n.successors.Of(key), IsShared: n.holders[looks(text)] > 1}
}

// NamesOf returns the name of each seat's player.
func (n *Names) NamesOf(keys []action.PublicKey) []Name {
	names := make([]Name, len(keys))
	for seat, key := range keys {
		names[seat] = n.Name(key)
	}
	return names
}

func (n *Names) countHolders() {
	n.holders = make(map[string]int, len(n.roster))
	for key, name := range n.roster {
		if n.successors.Of(key) == key {
			n.holders[looks(name)]++
		}
	}
}

// looks drops what a reader would miss in a name: its case, its spaces and its invisible characters.
func looks(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
