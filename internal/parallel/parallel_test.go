package parallel_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/internal/parallel"
)

func TestEachJobRunsOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		runs := make([]int, n)
		err := parallel.Each(n, func(i int) error {
			runs[i]++
			return nil
		})
		if err != nil || !slices.Equal(runs, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d jobs ran %v times: %v", n, runs, err)
		}
	}
}

func TestTheFirstFailureInOrderIsReturned(t *testing.T) {
	threadsBefore := runtime.GOMAXPROCS(2)
	defer runtime.GOMAXPROCS(threadsBefore)
	laterFailed := make(chan struct{})
	err := parallel.Each(100, func(i int) error {
		switch i {
		case 3:
			<-laterFailed
		case 7:
			close(laterFailed)
		default:
			return nil
		}
		return fmt.Errorf("job %d", i)
	})
	if err == nil || err.Error() != "job 3" {
		t.Errorf("got %v", err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "a game's fault" {
			t.Errorf("recovered %v", cause)
		}
	}()
	err := parallel.Each(10, func(int) error { panic("a game's fault") })
	t.Errorf("Each returned %v, and did not panic", err)
}
