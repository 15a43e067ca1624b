package arkanoid

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

const (
	paddleHeight = 14

	ticksPerSecond = 30
	// keySpeed takes the paddle across the field in a second, which a person can still aim.
	keySpeed = 20
)

// brickColours are by the hits that a brick still needs.
var brickColours = [maxStrength + 1]rules.Colour{1: rules.Yellow, 2: rules.Orange, 3: rules.Red}

func draw(b *board) rules.Picture {
	v := view(b)
	picture := rules.Picture{
		Width: fieldSide, Height: fieldSide, Colour: rules.Black,
		Caption: "Start the run to lay out the bricks.",
		Rects: []rules.Rect{{
			X: v.Paddle - paddleWidth/2, Y: paddleTop, Width: paddleWidth, Height: paddleHeight,
			Colour: rules.SeatColour(0), Title: "paddle",
		}},
		Marks: []rules.Mark{{
			ID: "ball", X: v.Ball.X, Y: v.Ball.Y, Radius: ballRadius, Seat: rules.Nobody, Title: "ball",
		}},
	}
	if !v.Started {
		picture.Rects = append(picture.Rects, unknownBricks()...)
		return picture
	}
	picture.Caption = fmt.Sprintf("This is %s.", b.Run.progress())
	for _, brick := range v.Bricks {
		if brick.Strength > 0 {
			picture.Rects = append(picture.Rects, brick.rect())
		}
	}
	if !b.Run.isOver().Known() {
		picture.Steering = steering()
	}
	return picture
}

// drawAction adds the ball's path, as a line from each bounce to the next.
func drawAction(e rules.Event, before, after *board) rules.Picture {
	picture := draw(after)
	r := before.Run
	start := r.Ball
	ticks := after.Run.Ticks.Sub(r.Ticks).Known()
	for i, move := range e.Lists["ticks"][:ticks] {
		next := r.afterTick(before.Bricks[:], rules.Const(move))
		bounces := next.Right.Known() != r.Right.Known() || next.IsFalling.Known() != r.IsFalling.Known()
		r = next
		if bounces || i == ticks-1 {
			picture.Lines = append(picture.Lines, rules.Line{
				FromX: start.X.Known(), FromY: start.Y.Known(), ToX: r.Ball.X.Known(), ToY: r.Ball.Y.Known(),
				Colour: rules.Grey, Dashed: true,
			})
			start = r.Ball
		}
	}
	return picture
}

// unknownBricks stand in the middle of their cells until the level is rolled.
func unknownBricks() []rules.Rect {
	var rects []rules.Rect
	for i := range rows * columns {
		x, y := middleOf(i)
		rect := BrickView{X: x, Y: y, Strength: 1 + i%maxStrength}.rect()
		rect.Label = "?"
		rect.Title = "brick that is yet to be rolled"
		rects = append(rects, rect)
	}
	return rects
}

func (b BrickView) rect() rules.Rect {
	return rules.Rect{
		X: b.X - brickWidth/2, Y: b.Y - brickHeight/2, Width: brickWidth, Height: brickHeight,
		Colour: brickColours[b.Strength], Label: strconv.Itoa(b.Strength),
		Title: fmt.Sprint("brick of strength ", b.Strength),
	}
}

func steering() *rules.Steering {
	return &rules.Steering{
		Kind: "play", Param: "ticks", TicksPerSecond: ticksPerSecond,
		Controls: []rules.Control{
			{Keys: []string{"ArrowLeft", "a"}, Label: "Left", Value: -keySpeed},
			{Keys: []string{"ArrowRight", "d"}, Label: "Right", Value: +keySpeed},
		},
	}
}
