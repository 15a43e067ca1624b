package wolf

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

const (
	square      = 100
	sheepRadius = 32
	noteSize    = 18
)

// draw shows the flock, with a marked sheep in the shepherd's colour. A click on a sheep
// hides as it, kills it or marks it.
func draw(b *board) rules.Picture {
	v := view(b)
	picture := rules.Picture{Width: side * square, Height: side * square, Cell: square, Colour: rules.Grass}
	const caption = "In half %d, seat %d is the wolf. The score is %d to %d."
	picture.Caption = fmt.Sprintf(caption, v.Wolf+1, v.Wolf, v.Scores[0], v.Scores[1])
	for sheep := range flock {
		picture.Marks = append(picture.Marks, b.Half.mark(sheep))
	}
	return picture
}

func (h *half) mark(sheep int) rules.Mark {
	mark := rules.Mark{
		// Each half has a flock of its own, so a fresh board shows no sheep as changed.
		ID:     fmt.Sprintf("%d/%d", h.Wolf.Known(), sheep),
		X:      sheep%side*square + square/2,
		Y:      sheep/side*square + square/2,
		Radius: sheepRadius,
		Seat:   rules.Nobody,
		Label:  strconv.Itoa(sheep),
		Title:  fmt.Sprint("sheep ", sheep),
		Click:  rules.Gives(sheep, "sheep"),
	}
	switch {
	case h.Stage.Known() == hiding:
		mark.Click.Secret = rules.Hide(Lair{Sheep: sheep})
	case h.Dead[sheep].Known():
		mark.Title += ", dead"
		mark.Colour = rules.Black
		mark.Faded = true
		mark.Click = nil
	case h.awaitsAnswerOn(sheep):
		mark.Title += ", marked"
		mark.Seat = 1 - h.Wolf.Known()
	}
	return mark
}

// drawLair shows the wolf of this half which sheep it is.
func drawLair(b *board, seat int, me lair) rules.Picture {
	picture := draw(b)
	sheep := me.Sheep.Known()
	isSheep := sheep >= 0 && sheep < flock // a draft may be any number
	if seat == b.Half.Wolf.Known() && isSheep {
		unmask(&picture.Marks[sheep], seat)
		picture.Caption += fmt.Sprintf(" You are sheep %d.", sheep)
	}
	return picture
}

// unmask draws a sheep as the wolf. One that is marked keeps the shepherd's colour.
func unmask(mark *rules.Mark, wolf int) {
	mark.Title += ", the wolf"
	mark.Ringed = true
	if mark.Seat == rules.Nobody {
		mark.Seat = wolf
	}
}

// drawAction writes under a sheep what happened to it.
func drawAction(e rules.Event, before, after *board) rules.Picture {
	switch e.Kind {
	case "kill":
		return withNote(draw(after), e.Params["sheep"], "killed")
	case "mark":
		return withNote(draw(after), e.Params["sheep"], "marked")
	case "answer":
		return drawAnswer(*before, e.Params["found"] == 1)
	}
	return draw(after)
}

// drawAnswer starts from the board before an answer, since the last answer of the first
// half leaves a fresh one.
func drawAnswer(b board, isFound bool) rules.Picture {
	sheep := b.Half.Marked.Known()
	b.Half.Stage = rules.Const(killing)
	b.Half.Dead[sheep] = rules.Truth(!isFound)
	picture := draw(&b)
	if isFound || b.Half.Rounds.Known() == rounds-1 {
		picture.Caption += " That ends the half."
	}
	if !isFound {
		return withNote(picture, sheep, "a sheep")
	}
	unmask(&picture.Marks[sheep], b.Half.Wolf.Known())
	return withNote(picture, sheep, "the wolf")
}

func withNote(picture rules.Picture, sheep int, text string) rules.Picture {
	mark := picture.Marks[sheep]
	note := rules.Label{X: mark.X, Y: mark.Y + sheepRadius + noteSize/2, Text: text, Size: noteSize}
	picture.Labels = append(picture.Labels, note)
	return picture
}
