//go:build slow

package main_test

import (
	"testing"

	"github.com/turnfold/turnfold/aggregator/fold"
)

func TestWideFoldsAreAsPinned(t *testing.T) {
	expectPinned(t, "testdata/wide-folds.txt", foldPins(t, func(class fold.Class) bool { return class > 17 }))
}
