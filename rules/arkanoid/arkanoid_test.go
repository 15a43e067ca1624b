package arkanoid

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it compiles or plays hundreds of ticks")
	}
}

// begin agrees a run under some rules, and returns it with its referee's key. It is the same
// run each time.
func begin(t *testing.T, g *rules.Game) (*game.Hotseat, action.Signer) {
	t.Helper()
	random := rand.NewChaCha8([32]byte{1})
	player, err := action.GenerateKey(random)
	check(t, err)
	referee, err := action.GenerateKey(random)
	check(t, err)
	seating := game.Seating{Game: g, Players: []action.Signer{player}, Referee: referee}
	match, err := game.NewHotseat(t.Context(), seating, random)
	check(t, err)
	return match, referee
}

// withRules returns a game whose states are Arkanoid's, but which starts or steps in another way.
func withRules(setup func(*Options, *rules.Start[board]) error, step func(rules.Step, *board)) *rules.Game {
	return rules.Define(rules.Definition[Options, board, View]{
		Outline: Game.Outline, Setup: setup, Step: step, View: view, Describe: describe, Narrate: narrate,
		Draw: draw, DrawAction: drawAction,
	})
}

func viewOf(t *testing.T, p *game.Position) View {
	t.Helper()
	var v View
	text, err := p.View()
	check(t, cmp.Or(err, json.Unmarshal(text, &v)))
	return v
}

func rest(ticks int) rules.Action { return playAction(make([]int, ticks)) }

func TestRules(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	kit := rulestest.New(t, Game)
	match, _ := begin(t, Game)
	if err := kit.Try(match, rest(1)); rulestest.Code(err) != rules.WrongPhase {
		t.Errorf("playing before the start: %v", err)
	}
	check(t, kit.Play(match, startAction()))
	for name, c := range map[string]struct {
		next rules.Action
		want rules.Code
	}{
		"a second level":        {startAction(), rules.WrongPhase},
		"the fastest moves":     {playAction([]int{130, -130}), "ok"},
		"too fast to the right": {playAction([]int{0, 131}), TooFast},
		"too fast to the left":  {playAction([]int{-131}), TooFast},
		"too fast at the last":  {playAction(append(make([]int, ticksPerAction-1), 255)), TooFast},
		"no tick":               {playAction([]int{}), rules.BadAction},
		"a full action":         {rest(ticksPerAction), "ok"},
		"a tick too many":       {rest(ticksPerAction + 1), rules.BadAction},
	} {
		if err := kit.Try(match, c.next); rulestest.Code(err) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestThePlayerCannotChooseTheLevel(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	kit := rulestest.New(t, Game)
	match, referee := begin(t, Game)
	p := match.Position
	player := match.Players[0]
	sent, err := p.Sign(startAction(), player)
	check(t, err)

	// The last is what a player could try if the referee signed whatever it was shown.
	for name, countersigner := range map[string]game.Party{
		"the player as its own referee": player,
		"a referee's secret of choice":  {Signer: referee, Seed: action.Seed{7}},
	} {
		rolled, err := p.Countersign(sent, countersigner)
		check(t, err)
		if err := kit.Judge(p, rolled, player); rulestest.Code(err) != rules.BadSignature {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := kit.Judge(p, sent, player); rulestest.Code(err) != rules.BadSignature {
		t.Errorf("no referee: got %v", err)
	}
	match.Players[0].Seed = action.Seed{7}
	if err := kit.Try(match, startAction()); rulestest.Code(err) != rules.BadSignature {
		t.Errorf("a player's secret of choice: got %v", err)
	}
}

// The cheat runs the same signed actions under rules in which the ball meets no brick, and
// claims the state that those reach.
func TestABallThroughABrickIsNotProved(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	ghostly := withRules(setUp, func(s rules.Step, b *board) {
		layOut(s.When(s.Is("start")), b)
		elsewhere := board{Run: b.Run}
		play(s.When(s.Is("play")), &elsewhere)
		b.Run = elsewhere.Run
	})
	var honest, cheat *game.Transition
	for g, played := range map[*rules.Game]**game.Transition{Game: &honest, ghostly: &cheat} {
		match, _ := begin(t, g)
		_, err := match.Play(t.Context(), startAction())
		check(t, err)
		*played, err = match.Play(t.Context(), rest(ticksPerAction))
		check(t, err)
	}
	passesThrough := viewOf(t, honest.After).Hits > 0 && viewOf(t, cheat.After).Hits == 0
	if honest.Witness.From != cheat.Witness.From || !passesThrough {
		t.Fatalf("only the first should hit a brick:\n%s%s", honest.After.Describe(), cheat.After.Describe())
	}

	kit := rulestest.New(t, Game)
	if !kit.Action().Proves(honest.Witness) || kit.Action().Proves(cheat.Witness) {
		t.Error("the action circuit does not tell the two apart")
	}
	honestPack, err := rulestest.PackWitness([]*game.Transition{honest})
	check(t, err)
	cheatPack, err := rulestest.PackWitness([]*game.Transition{cheat})
	check(t, err)
	if !kit.Pack().Proves(honestPack) || kit.Pack().Proves(cheatPack) {
		t.Error("the pack circuit does not tell the two apart")
	}
}

func TestConstraintsAreWithinBudget(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	constraints := 1 // for the last, which is in no section
	for _, section := range rulestest.New(t, Game).Pack().Sections() {
		constraints += section.Constraints
	}
	perTick := constraints / (Game.PackSize * ticksPerAction)
	t.Logf("a pack has %d constraints, or %d for each tick", constraints, perTick)
	if perTick >= 600 || constraints >= 1<<18 {
		t.Errorf("a pack has %d constraints, or %d for each tick", constraints, perTick)
	}
}

// nearTheEnd returns a run at a tick, in which the ball is about to hit a last brick that
// needs so many hits. It has had all the others that a level can need.
func nearTheEnd(t *testing.T, tick, strength int) *game.Hotseat {
	t.Helper()
	m := model{x: 72, y: 105, dy: -fallSpeed, paddle: 600}
	m.bricks[0].x = 72
	m.bricks[0].y = 72
	m.bricks[0].strength = strength
	b := m.board()
	b.Run.Ticks = rules.Const(tick)
	b.Run.Hits = rules.Const(rows*columns*maxStrength - strength)
	match, _ := begin(t, withRules(func(_ *Options, start *rules.Start[board]) error {
		start.Board = b
		return nil
	}, step))
	return match
}

func TestOnlyAClearedRunScoresWell(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	kit := rulestest.New(t, Game)
	full := rest(ticksPerAction)
	resign := rules.Action{Kind: action.Resign}
	for name, c := range map[string]struct {
		tick, strength int
		actions        []rules.Action
		score          int
		reason         string
	}{
		"a clearing":             {3599, 1, []rules.Action{full}, 99_999 - 3600, "every brick is broken"},
		"the slowest clearing":   {lastTick - 1, 1, []rules.Action{full}, 99, "every brick is broken"},
		"the best miss":          {0, 2, []rules.Action{full}, 29, "the paddle missed the ball"},
		"the best resignation":   {0, 2, []rules.Action{rest(1), resign}, 29, "seat 0 resigned"},
		"the best that runs out": {lastTick - 1, 2, []rules.Action{full}, 29, "time ran out"},
	} {
		match := nearTheEnd(t, c.tick, c.strength)
		for _, a := range c.actions {
			check(t, kit.Play(match, a))
		}
		outcome := match.Position.Outcome()
		if !outcome.Finished || outcome.Winner != nil || outcome.Scores[0] != c.score {
			t.Errorf("%s: the outcome is %+v, want a score of %d", name, outcome, c.score)
		}
		if got := match.Position.Reason(); got != c.reason {
			t.Errorf("%s: it ended because %s", name, got)
		}
	}
}

func TestBotsClearALevelInTheLastAction(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for _, actions := range []int{0, 61} {
		match, err := game.Simulation{Game: Game, Seed: 1, Actions: actions}.Play(t.Context(), nil)
		check(t, err)
		p := match.Position
		ticks := viewOf(t, p).Ticks
		if p.Outcome().Scores[0] != firstScore-ticks || (actions > 0 && p.Actions() != actions) {
			t.Errorf("asked for %d actions, they play %d, to %+v", actions, p.Actions(), p.Outcome())
		}
		if ticks <= (p.Actions()-2)*ticksPerAction {
			t.Errorf("%d actions have only %d ticks", p.Actions(), ticks)
		}
	}
}

func TestBotsResignARunThatIsTooShort(t *testing.T) {
	t.Parallel()
	for actions := 1; actions <= 3; actions++ {
		match, err := game.Simulation{Game: Game, Seed: 1, Actions: actions}.Play(t.Context(), nil)
		check(t, err)
		if p := match.Position; p.Actions() != actions || *p.Outcome().EndedBy != game.ByResignation {
			t.Errorf("asked for %d actions, they play %d, to %+v", actions, p.Actions(), p.Outcome())
		}
	}
}

func TestEveryLevelKeepsToItsCells(t *testing.T) {
	t.Parallel()
	shifts := map[int]bool{}
	strengths := map[int]bool{}
	for seed := range int64(40) {
		match, next, err := game.Simulation{Game: Game, Seed: seed}.Start(t.Context())
		check(t, err)
		_, err = match.Play(t.Context(), next())
		check(t, err)
		for i, brick := range viewOf(t, match.Position).Bricks {
			shifts[brick.X-72-144*(i%5)] = true
			shifts[brick.Y-72-144*(i/5)] = true
			strengths[brick.Strength] = true
		}
	}
	if len(shifts) != 33 || !shifts[-16] || !shifts[16] || len(strengths) != 3 || !strengths[1] || !strengths[3] {
		t.Errorf("bricks are shifted by %v, and have the strengths %v", shifts, strengths)
	}
}

func TestKeysSteerOnlyWhileTheRunIsOn(t *testing.T) {
	t.Parallel()
	match, _ := begin(t, Game)
	if match.Position.Draw().Steering != nil {
		t.Error("keys steer before the start")
	}
	_, err := match.Play(t.Context(), startAction())
	check(t, err)

	// A player who holds one key down soon misses.
	for !match.Position.Outcome().Finished {
		keys := match.Position.Draw().Steering
		held := slices.Repeat([]int{keys.Controls[0].Value}, ticksPerAction)
		_, err := match.Play(t.Context(), rules.Action{Kind: keys.Kind, Lists: map[string][]int{keys.Param: held}})
		check(t, err)
	}
	if p := match.Position; p.Draw().Steering != nil || viewOf(t, p).Paddle != paddleWidth/2 {
		t.Errorf("the run ends with the steering %v, on\n%s", p.Draw().Steering, p.Describe())
	}
}

func TestCircuitAgreesOnAShortRun(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	kit := rulestest.New(t, Game)
	kit.CheckPacks(kit.Random(1, Game.PackSize+2))
}

func TestThePathOfTheBallIsDrawnThroughItsBounces(t *testing.T) {
	t.Parallel()
	played, err := nearTheEnd(t, 0, 2).Play(t.Context(), rest(ticksPerAction))
	check(t, err)
	var path []int
	for _, line := range played.Draw().Lines {
		path = append(path, line.FromY, line.ToY)
	}
	if want := []int{105, 102, 102, 680}; !slices.Equal(path, want) {
		t.Errorf("its lines run between the heights %v, want %v", path, want)
	}
}

// A page previews the action so far at every tick, so this must fit well inside one.
func BenchmarkPreview(b *testing.B) {
	match, _, err := game.Simulation{Game: Game}.Start(b.Context())
	check(b, err)
	_, err = match.Play(b.Context(), startAction())
	check(b, err)
	for b.Loop() {
		_, err := match.Position.Preview(rest(ticksPerAction), game.Party{})
		check(b, err)
	}
}
