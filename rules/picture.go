package rules

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/internal/engine"
)

// A Picture is a board as a web page draws it: shapes on a field, in units of the
// game's own choosing, from the top left. Cells are drawn first, and then rectangles,
// plain lines, marks, arrows and labels, each in order.
//
// It also says how the game is played with a pointer or a keyboard. An action's
// parameters come from clicks on shapes (see [Click]), and a page offers a button for
// each legal action that no click gives.
type Picture struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Cell is the side of a square of the field's grid, or 0 for no grid.
	Cell int `json:"cell,omitzero"`
	// Rows and Columns name the grid's rows and columns, in a margin outside the field.
	Rows    []string `json:"rows,omitzero"`
	Columns []string `json:"columns,omitzero"`
	// Colour is the field's own.
	Colour Colour `json:"colour,omitzero"`

	Cells []Cell `json:"cells,omitzero"`
	Rects []Rect `json:"rects,omitzero"`
	// A page shows which marks an action moved. It knows a mark by its ID, or by its
	// index if it has none.
	Marks  []Mark  `json:"marks,omitzero"`
	Lines  []Line  `json:"lines,omitzero"`
	Labels []Label `json:"labels,omitzero"`
	// Caption says what the shapes do not, such as the score.
	Caption string `json:"caption,omitzero"`

	// XParam and YParam, if set, name the parameters that a click on any point of the
	// field gives, in the picture's units. [Definition].Choices need suggest only one
	// value of them.
	XParam string `json:"x_param,omitzero"`
	YParam string `json:"y_param,omitzero"`
	// Draft is the secret that a player starts from when they are to hide one, from
	// [Hide]. Clicks then change it. A page also offers a form for any secret, and a
	// random one if the game has [Secret].Random.
	Draft jsontext.Value `json:"draft,omitzero"`
	// Steering is set while the game is to be played in real time.
	Steering *Steering `json:"steering,omitzero"`
}

// A Cell is one square of the picture's grid, counted from 0.
type Cell struct {
	Row    int    `json:"row"`
	Column int    `json:"column"`
	Colour Colour `json:"colour,omitzero"`
	// Label is written small in a corner, like the number of a square.
	Label string `json:"label,omitzero"`
	// Title says in full what the cell is, for those who cannot see it.
	Title string `json:"title,omitzero"`
	Click *Click `json:"click,omitzero"`
}

// A Rect is a rectangle, such as a brick or a card. X and Y are its top left corner.
type Rect struct {
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Colour Colour `json:"colour,omitzero"`
	// Hollow draws only its edge, as a frame around something else.
	Hollow bool `json:"hollow,omitzero"`
	// Label is written in its middle, and Title says in full what it is.
	Label string `json:"label,omitzero"`
	Title string `json:"title,omitzero"`
	Faded bool   `json:"faded,omitzero"`
	Click *Click `json:"click,omitzero"`
}

// A Mark is a disc with a label. X and Y are its centre.
type Mark struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Radius int `json:"radius"`
	// Seat gives the mark its colour, unless Colour does. It may be [Nobody].
	Seat int `json:"seat"`
	// Label is a character or two, and Title says in full what the mark is.
	Label string `json:"label,omitzero"`
	Title string `json:"title,omitzero"`
	// Faded is for what is out of play, or only part of the scenery.
	Faded bool `json:"faded,omitzero"`

	// ID is the same for one piece on every board of a match, and differs between pieces.
	ID     string `json:"id,omitzero"`
	Colour Colour `json:"colour,omitzero"`
	// Ringed adds an inner ring, as for a king.
	Ringed bool `json:"ringed,omitzero"`
	// Gauge is how much of a bar under the mark is filled, out of GaugeMax, as for
	// health. There is no bar if GaugeMax is 0.
	Gauge    int `json:"gauge,omitzero"`
	GaugeMax int `json:"gauge_max,omitzero"`
	// Reach is the radius of a circle that is shown while a player has chosen the mark.
	Reach int    `json:"reach,omitzero"`
	Click *Click `json:"click,omitzero"`
}

// Nobody is the seat of a [Mark] that belongs to no player.
const Nobody = -1

// A Line runs from one point to another, as for a move or a shot.
type Line struct {
	FromX  int    `json:"from_x"`
	FromY  int    `json:"from_y"`
	ToX    int    `json:"to_x"`
	ToY    int    `json:"to_y"`
	Colour Colour `json:"colour,omitzero"`
	// Arrow puts a head at the end that it runs to.
	Arrow  bool   `json:"arrow,omitzero"`
	Dashed bool   `json:"dashed,omitzero"`
	Title  string `json:"title,omitzero"`
}

// A Label is one line of text, centred on a point.
type Label struct {
	X    int    `json:"x"`
	Y    int    `json:"y"`
	Text string `json:"text"`
	// Size is the height of its letters, or 0 for a size that suits the field.
	Size   int    `json:"size,omitzero"`
	Colour Colour `json:"colour,omitzero"`
}

// A Click is what choosing a shape, by pointer or by keyboard, adds to an action.
type Click struct {
	// Params are alternatives. A click gives the first of them whose parameters have no
	// values yet and can lead to a legal action. A square of Checkers has two, {from: 9}
	// and {to: 9}. One of Battleships has one, {row: 2, column: 5}.
	Params []map[string]int `json:"params,omitzero"`
	// Secret, from [Hide], is the whole draft of a secret after this click. It counts
	// only while the player is to hide one. The page then shows the draft through
	// [Secret].Draw, whose shapes give the next drafts in their turn.
	Secret jsontext.Value `json:"secret,omitzero"`
}

// Gives returns a click that gives value to one of these parameters.
func Gives(value int, params ...string) *Click {
	click := &Click{}
	for _, name := range params {
		click.Params = append(click.Params, map[string]int{name: value})
	}
	return click
}

// GivesAll returns a click that gives all of these parameters at once.
func GivesAll(params map[string]int) *Click { return &Click{Params: []map[string]int{params}} }

// Steering says how keys play a game in real time. At each tick a page adds one item to
// a list parameter, and shows the board that would result. It signs the action when the
// list is full or the match would end, so the list must be one that may be shorter.
type Steering struct {
	// Kind is the kind of action, and Param its list.
	Kind           string `json:"kind"`
	Param          string `json:"param"`
	TicksPerSecond int    `json:"ticks_per_second"`
	// Rest is the item for a tick in which no control is held.
	Rest     int       `json:"rest"`
	Controls []Control `json:"controls"`
}

// A Control is a key that steers, and also a button for those who have no keyboard.
type Control struct {
	// Keys are named as browsers name them, such as "ArrowLeft" or "a".
	Keys  []string `json:"keys"`
	Label string   `json:"label"`
	// Value is the item for each tick in which it is held.
	Value int `json:"value"`
}

// A Colour is written "#rrggbb". The empty one stands for a shape's default.
type Colour string

// Colours that go well together, and with those of the seats.
const (
	White  Colour = "#ffffff"
	Cream  Colour = "#f4ecd8"
	Brown  Colour = "#a9794f"
	Grass  Colour = "#dcebc8"
	Water  Colour = "#d3e7f5"
	Grey   Colour = "#8a919c"
	Black  Colour = "#1c2230"
	Red    Colour = "#d1342f"
	Orange Colour = "#ea8a1f"
	Yellow Colour = "#f5cf3d"
	Green  Colour = "#2f9e56"
)

var seatColours = [MaxSeats]Colour{
	"#2360d8", "#c8431c", "#1b7f4b", "#8a3fc9", "#8f6a00", "#0b7a8c", "#c02b7a", "#505a6b",
}

// SeatColour returns the colour by which pages show a seat. That of [Nobody] is white.
func SeatColour(seat int) Colour {
	if seat < 0 || seat >= MaxSeats {
		return White
	}
	return seatColours[seat]
}

// DrawStart returns the first board of a match with these options, which are in the form
// that is signed. It returns nil if the game has no picture.
func (g *Game) DrawStart(options jsontext.Value) (*Picture, error) {
	definition := engine.DefinitionOf(g)
	start, err := definition.Begin(options)
	if err != nil {
		return nil, err
	}
	return definition.Draw(start.Board), nil
}
