//go:build slow

package browser_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
)

// This file is what a visitor does on the play page, by pointer and keyboard alone.

func lobbyOf(server, competition string) string {
	return server + "/competitions/" + competition + "/play"
}

// newVisitor signs up in a profile of their own.
func newVisitor(t testing.TB, lobby, name string) tab {
	b := newProfile(t)
	b.visit(lobby)
	b.signUp(name)
	return b
}

func (b tab) signUp(name string) {
	b.Helper()
	b.click("#name")
	b.do(chromedp.KeyEvent(name))
	b.click("#sign-up")
	b.until("a sign-up", func() bool { return !b.has("#sign-up") })
}

// pair has two new visitors find each other in the queue, and returns them by seat.
func pair(t testing.TB, lobby string) (first, second tab) {
	ada := newVisitor(t, lobby, "Ada")
	ben := newVisitor(t, lobby, "Ben")
	ada.click("#find")
	ben.click("#find")
	return bySeat(ada, ben)
}

func bySeat(one, other tab) (first, second tab) {
	for _, b := range []tab{one, other} {
		b.await("#table:not([data-state=seating])")
	}
	if one.has("#table[data-seat='0']") {
		return one, other
	}
	return other, one
}

func (b tab) actions() int {
	return must(strconv.Atoi(b.eval("document.getElementById('table').dataset.actions")))
}

// awaitMove returns once the match has so many actions, and it is this player's move.
func (b tab) awaitMove(actions int) {
	b.Helper()
	b.await(fmt.Sprintf("#table[data-state=your-move][data-actions='%d']", actions))
}

// choose clicks the shape that gives a parameter this value.
func (b tab) choose(param string, value int) {
	b.Helper()
	b.click(fmt.Sprintf(`#board .choosable[data-click*='{"%s":%d}']`, param, value))
}

// slide makes the move of Checkers that follows so many actions.
func (b tab) slide(actions, from, to int) {
	b.Helper()
	b.awaitMove(actions)
	b.choose("from", from)
	b.choose("to", to)
}

// expectVerified waits until the result is counted, and its proof is verified in this browser.
func (b tab) expectVerified(verdict string) {
	b.Helper()
	b.awaitText("#verdict", verdict)
	b.await("#result:is([data-state=verified], [data-state=failed], [data-state=uncounted])")
	if !b.has("#result[data-state=verified]") {
		b.Fatal(b.text("#result"))
	}
}
