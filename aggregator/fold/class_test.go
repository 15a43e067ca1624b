package fold

import (
	"fmt"
	"math"
	"testing"
)

// Proofs and key sets name a class by its string.
func TestClassNames(t *testing.T) {
	const want = "[15.5 16 16.5 17 17.3 17.7 18 18.3 18.7 19 19.3 19.7 20 20.3 20.7 21]"
	if got := fmt.Sprint(Classes()); got != want {
		t.Errorf("the classes are %s", got)
	}
	if got := fmt.Sprint(CoarseClasses()); got != "[17 18 19 20 21]" {
		t.Errorf("the coarse classes are %s", got)
	}
	for _, class := range Classes() {
		if log := math.Log2(float64(class.Constraints())); math.Abs(log-float64(class)) > 0.1 {
			t.Errorf("class %v has 2^%.2f constraints", class, log)
		}
	}
}

func TestCoarseRoundsUp(t *testing.T) {
	for class, want := range map[Class]Class{15.5: 17, 16: 17, 17: 17, 17.3: 18, 20.7: 21, 21: 21} {
		if got := class.Coarse(); got != want {
			t.Errorf("class %v rounds to %v, not %v", class, got, want)
		}
	}
}
