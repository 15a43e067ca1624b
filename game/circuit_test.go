package game_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestBothPublicInputsAreBound(t *testing.T) {
	t.Parallel()
	system := must(snark.Compile(ecc.BLS12_377, game.NewCircuit(nim.Game))).System()
	honest := rulestest.New(t, nim.Game).Random(1, 2)[0].Witness
	isSolved := func(from, to game.Digest) bool {
		w := game.Witness{From: from, To: to, Advice: honest.Advice}
		return system.IsSolved(must(frontend.NewWitness(w.Assignment(), system.Field()))) == nil
	}
	if !isSolved(honest.From, honest.To) {
		t.Error("the honest witness is refused")
	}
	if isSolved(honest.To, honest.To) {
		t.Error("another first state is accepted")
	}
	if isSolved(honest.From, honest.From) {
		t.Error("another last state is accepted")
	}
}

func TestOneGamesCircuitCannotContinueAnother(t *testing.T) {
	t.Parallel()
	w := rulestest.New(t, nim.Game).Random(1, 2)[0].Witness
	if !rulestest.New(t, nim.New("twin", 2)).Action().Refuses(w) {
		t.Error("a game with the same rules and another name takes the witness")
	}
}

// A prover may read its circuit from a file, and compile nothing. gnark's registry of
// hints is global, so the test runs again in a process of its own.
func TestAnAssignmentRegistersTheHint(t *testing.T) {
	t.Parallel()
	const aloneVariable = "TURNFOLD_TEST_ALONE"
	if os.Getenv(aloneVariable) == "" {
		alone := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), aloneVariable+"=1")
		if output, err := alone.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	id := solver.GetHintID(arith.BitsHint)
	if solver.GetRegisteredHint(id) != nil {
		t.Error("an import has registered the hint")
	}
	game.Witness{}.Assignment()
	if solver.GetRegisteredHint(id) == nil {
		t.Error("the hint is not registered")
	}
}
