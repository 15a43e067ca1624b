package svg

import (
	"encoding/hex"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

// parse returns a colour's red, green and blue, or nil if it is not written "#rrggbb".
func parse(colour rules.Colour) []byte {
	digits, hasSign := strings.CutPrefix(string(colour), "#")
	channels, err := hex.DecodeString(digits)
	if !hasSign || err != nil || len(channels) != 3 {
		return nil
	}
	return channels
}

// valid returns a colour if it is well written, and otherwise the usual one. Colours go
// into attributes unescaped, so each of a game's passes through here.
func valid(colour, usual rules.Colour) rules.Colour {
	if parse(colour) == nil {
		return usual
	}
	return colour
}

// inkOn returns a colour that can be read on a valid one.
func inkOn(ground rules.Colour) rules.Colour {
	const middle = 128
	channels := parse(ground)
	// The weights are those of luma in ITU-R BT.601.
	luma := 0.299*float64(channels[0]) + 0.587*float64(channels[1]) + 0.114*float64(channels[2])
	if luma < middle {
		return rules.White
	}
	return rules.Black
}
