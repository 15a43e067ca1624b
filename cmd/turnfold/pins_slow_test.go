//go:build slow

package main_test

import (
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator/fold"
)

func TestWideFoldsAreAsPinned(t *testing.T) {
	skipIfShort(t, "it compiles folds of up to two million constraints")
	var got strings.Builder
	for _, class := range fold.Classes() {
		if class > widestQuickFold {
			got.WriteString(compileFoldPin(t, class))
		}
	}
	expectPinned(t, wideFoldsFile, got.String())
}
