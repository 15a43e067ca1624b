package wolf

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

const (
	square      = 100
	sheepRadius = 32
)

// draw shows the flock, with a marked sheep in the shepherd's colour.
func draw(b *board) rules.Picture {
	v := view(b)
	picture := rules.Picture{Width: side * square, Height: side * square, Cell: square}
	picture.Caption = fmt.Sprintf("Half %d. The score is %d to %d.", v.Wolf+1, v.Scores[0], v.Scores[1])
	for sheep, dead := range b.Half.Dead {
		mark := rules.Mark{
			X:      sheep%side*square + square/2,
			Y:      sheep/side*square + square/2,
			Radius: sheepRadius,
			Seat:   rules.Nobody,
			Label:  strconv.Itoa(sheep),
			Title:  fmt.Sprint("sheep ", sheep),
			Faded:  dead.Known(),
		}
		if b.Half.awaitsAnswerOn(sheep) {
			mark.Seat = 1 - v.Wolf
			mark.Title += ", marked"
		}
		picture.Marks = append(picture.Marks, mark)
	}
	return picture
}
