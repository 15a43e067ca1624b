//go:build slow

package arkanoid

import (
	"testing"

	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, Game, 1, 2)
}
