package arkanoid

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const about = "Arkanoid is a game of bat and ball for one. Move the paddle with the left and right arrow keys, " +
	"and steer the ball by where it lands on the paddle. One miss ends the run. Break all ten bricks to " +
	"score 99,999 less the ticks that you took; any other run has a point for each hit."

// A View is the board as programs see it. Every place is that of a centre.
type View struct {
	// Started holds once the bricks are laid out.
	Started bool     `json:"started"`
	Ticks   int      `json:"ticks"`
	Hits    int      `json:"hits"`
	Paddle  int      `json:"paddle"`
	Ball    BallView `json:"ball"`
	// Bricks are in the order of their cells, broken or not. There are none before the start.
	Bricks []BrickView `json:"bricks"`
}

// A BallView is where the ball is, and how far it goes right and down in a tick.
type BallView struct {
	X  int `json:"x"`
	Y  int `json:"y"`
	DX int `json:"dx"`
	DY int `json:"dy"`
}

// A BrickView is one brick. Its strength is the hits that it still needs.
type BrickView struct {
	X        int `json:"x"`
	Y        int `json:"y"`
	Strength int `json:"strength"`
}

func view(b *board) View {
	r := b.Run
	v := View{
		Started: r.HasBegun.Known(),
		Ticks:   r.Ticks.Known(),
		Hits:    r.Hits.Known(),
		Paddle:  r.Paddle.Known(),
		Ball:    BallView{X: r.Ball.X.Known(), Y: r.Ball.Y.Known(), DX: r.Right.Known(), DY: -fallSpeed},
	}
	if r.IsFalling.Known() {
		v.Ball.DY = fallSpeed
	}
	if !v.Started {
		return v
	}
	for i, centre := range b.Bricks {
		brick := BrickView{X: centre.X.Known(), Y: centre.Y.Known(), Strength: r.Strengths[i].Known()}
		v.Bricks = append(v.Bricks, brick)
	}
	return v
}

// progress says how the run stands.
func (r run) progress() string {
	if !r.HasBegun.Known() {
		return "the bricks are not yet laid out"
	}
	hits := r.Hits.Known()
	return fmt.Sprintf("tick %d, with %d of %d hits made", r.Ticks.Known(), hits, hits+r.hitsNeeded().Known())
}

// One character of the text stands for this much of the field.
const (
	characterWidth  = 15
	characterHeight = 48
)

// describe draws each brick as its strength, the ball as o, and the paddle.
func describe(b *board) string {
	const width = fieldSide / characterWidth
	var lines [fieldSide / characterHeight][]byte
	for i := range lines {
		lines[i] = bytes.Repeat([]byte{' '}, width)
	}
	fill := func(x, y, across int, character byte) {
		first := (x - across/2) / characterWidth
		for i := range max(1, across/characterWidth) {
			lines[y/characterHeight][first+i] = character
		}
	}

	v := view(b)
	for _, brick := range v.Bricks {
		if brick.Strength > 0 {
			fill(brick.X, brick.Y, brickWidth, '0'+byte(brick.Strength))
		}
	}
	fill(v.Paddle, paddleTop, paddleWidth, '=')
	fill(v.Ball.X, v.Ball.Y-ballRadius, 0, 'o')

	var text strings.Builder
	fmt.Fprintf(&text, "%s\n+%s+\n", b.Run.progress(), strings.Repeat("-", width))
	for _, line := range lines {
		fmt.Fprintf(&text, "|%s|\n", line)
	}
	fmt.Fprintf(&text, "the ball is at (%d, %d), going (%d, %d), and the paddle is at %d\n",
		v.Ball.X, v.Ball.Y, v.Ball.DX, v.Ball.DY, v.Paddle)
	return text.String()
}

func narrate(e rules.Event, before, after *board) string {
	if e.Kind == "start" {
		return fmt.Sprintf("rolls a level that needs %d hits", after.Run.hitsNeeded().Known())
	}
	text := fmt.Sprintf("plays to tick %d", after.Run.Ticks.Known())
	switch hits := after.Run.Hits.Known() - before.Run.Hits.Known(); {
	case hits == 1:
		text += ", hitting a brick"
	case hits > 1:
		text += fmt.Sprintf(", hitting bricks %d times", hits)
	}
	switch {
	case after.Run.HasMissed.Known():
		text += ", and misses the ball"
	case after.Run.isCleared().Known():
		text += ", and clears the level"
	}
	return text
}

// choices lets one tick at rest stand for every list of ticks.
func choices(*board, int) []rules.Choice {
	note := fmt.Sprintf("or up to %d moves of the paddle, each of at most %d either way", ticksPerAction, paddleSpeed)
	return []rules.Choice{{Action: startAction()}, {Action: playAction([]int{0}), Note: note}}
}

func startAction() rules.Action { return rules.Action{Kind: "start"} }

func playAction(moves []int) rules.Action {
	return rules.Action{Kind: "play", Lists: map[string][]int{"ticks": moves}}
}
