//go:build slow

package browser_test

import "testing"

func TestLiveSessionsUnderNode(t *testing.T) {
	s := serve(t)
	s.create("checkers", longClock, twoJumps)
	s.create("wolf", longClock, "")
	runNodeTests(t, "live.test.js", "TURNFOLD_SERVER="+s.url)
}
