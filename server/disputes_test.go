package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

func (s *site) handIn(m *game.Match) answer {
	return s.ask(fmt.Sprintf("POST /v1/competitions/cup/matches/%s/files", idOf(m)), fileOf(m))
}

func (s *site) uphold(m *game.Match, decision competition.Decision) answer {
	return s.askAs(adminToken, fmt.Sprintf("PUT /v1/competitions/cup/matches/%s/ruling", idOf(m)), jsonOf(decision))
}

func winFor(player action.Signer) competition.Decision {
	return competition.Decision{Winner: new(player.Public()), Reason: "<b>seen</b>"}
}

func TestFalseTimeoutIsSuspendedAndThenFalls(t *testing.T) {
	dir := t.TempDir()
	s := start(t, nil, dir)
	restart := func() {
		check(s.stop())
		s = start(t, nil, dir)
	}
	terms := cupTerms()
	terms.MaxPerPair = 1
	must(s.admin.Create(t.Context(), terms))
	stolen := play(finalSeats(), timeout(0))
	match := idOf(finalMatch())
	stolenProof := proveFirst(stolen)
	page := "/matches/" + match.String()

	s.expect(s.upload(stolenProof), "201")
	s.expect(s.handIn(finalMatch()), "409 not_disputed")
	s.expect(s.upload(finalProof()), "409 dispute")
	s.expectTable("blue:1-0-0 red:0-0-1")
	s.expect(s.handIn(finalMatch()), "200")
	s.expect(s.handIn(finalMatch()), "200")
	restart()
	s.expectTable("")
	s.expect(s.upload(stolenProof), "409 dispute")
	s.expect(s.upload(forfeit(seat(red, blue), 1)), "422 pair_limit")
	s.expectOnPage("", `id="suspended"`, "Awaits a ruling")
	s.expectOnPage(page, "neither counts", "Match file 1")
	only := []game.Digest{match}
	if a := s.audit(); !slices.Equal(a.Suspended, only) || !slices.Equal(a.Disputed, only) || len(a.Counted) > 0 {
		t.Errorf("the audit is %+v", a)
	}
	if got := must(s.public.Standings(t.Context(), cup)).Suspended; !slices.Equal(got, only) {
		t.Errorf("the standings list %v as suspended", got)
	}

	s.expect(s.handIn(stolen), "200")
	s.expectTable("red:1-0-0 blue:0-0-1")
	restart()
	s.expectTable("red:1-0-0 blue:0-0-1")
	s.expect(s.upload(finalProof()), "200")
	s.expect(s.upload(stolenProof), "409 dispute")
	s.expectOnPage(page, "The server ruled", "the timeout at action 1 falls")
	if fileOf(must(s.public.Proof(t.Context(), cup, match))) != fileOf(finalProof()) {
		t.Error("the result's proof is not of the ending that was upheld")
	}
	if a := s.audit(); a.Rulings[match].By != competition.ByServer || *a.Winners[match] != 0 || len(a.Suspended) > 0 {
		t.Errorf("the audit is %+v", a)
	}

	// An admin can overrule the server, and no later file changes that.
	s.expect(s.uphold(stolen, winFor(blue)), "200")
	s.expect(s.handIn(play(finalSeats(), move, resign(1))), "200")
	s.expectTable("blue:1-0-0 red:0-0-1")
	s.expectOnPage(page, "The admin ruled", "&lt;b&gt;seen")
	if a := s.audit(); a.Rulings[match].By != competition.ByAdmin {
		t.Errorf("the audit is %+v", a)
	}
	if err := s.auditThroughLiar(`"by":"admin"`, `"by":"server"`); !errors.Is(err, competition.ErrAudit) {
		t.Errorf("an admin's ruling passes for the server's: %v", err)
	}
}

func TestLoserWhoSignsASecondBranchLoses(t *testing.T) {
	skipIfShort(t)
	s := startCup(t)
	// Red resigns, and then passes in its place, which wins on health at the turn limit.
	h := seat(blue, red)
	resigned := play(h, pass(0), resign(1))
	takenBack := play(h, pass(0), pass(1))
	s.expect(s.upload(prove(takenBack)), "201")
	s.expect(s.upload(forfeit(h, 1)), "409 dispute")
	s.expectTable("red:1-0-0 blue:0-0-1")

	// Files from one side alone never decide against the other, who may be away.
	s.expect(s.handIn(resigned), "200")
	s.expectTable("")
	s.expect(s.handIn(takenBack), "200")
	s.expectTable("blue:1-0-0 red:0-0-1")
	if ruling := s.audit().Rulings[idOf(resigned)]; !strings.Contains(ruling.Reason, "seat 1 signed two") {
		t.Errorf("the ruling is %+v", ruling)
	}
}

func TestAdminRulesWhereSignaturesDoNot(t *testing.T) {
	s := startCup(t)
	h := seat(red, blue)
	first := play(h, timeout(1))
	second := play(h, timeout(0))
	s.expect(s.upload(proveFirst(first)), "201")
	s.expect(s.uphold(first, winFor(blue)), "409 not_disputed")
	s.expect(s.uphold(first, winFor(red)), "200")
	err := s.auditThroughLiar(`"ruling":{"winner":0`, `"ruling":{"winner":1`)
	if err == nil || !strings.Contains(err.Error(), "only proved ending") {
		t.Errorf("a ruling with no dispute gives %v", err)
	}

	// That ruling had heard only one side, so it does not bar the other.
	s.expect(s.upload(proveFirst(second)), "409 dispute")
	s.expect(s.handIn(first), "200")
	s.expectTable("red:1-0-0 blue:0-0-1")
	s.expect(s.handIn(second), "200")
	s.expectTable("")

	for _, bad := range []competition.Decision{
		winFor(green),
		{Reason: "neither"},
		{Draw: true, Reason: " "},
		{Draw: true, Reason: strings.Repeat("x", 1001)},
		{Winner: new(red.Public()), Draw: true, Reason: "both"},
	} {
		s.expect(s.uphold(first, bad), "400 usage")
	}
	s.expect(s.uphold(first, competition.Decision{Draw: true, Reason: "the referee erred"}), "200")
	if a := s.audit(); a.Winners[idOf(first)] != nil || len(a.Counted) != 1 || len(a.Passengers) > 0 {
		t.Errorf("the audit is %+v", a)
	}
	s.expectOnPage("", "Drawn by a ruling")

	must(s.admin.Void(t.Context(), cup, idOf(first)))
	s.expectTable("")
	s.expect(s.uphold(first, winFor(blue)), "200")
	s.expectTable("blue:1-0-0 red:0-0-1")
}

func TestBadMatchFilesChangeNothing(t *testing.T) {
	s := startCup(t)
	h := seat(red, blue)
	s.expect(s.upload(forfeit(h, 1)), "201")
	s.expect(s.upload(forfeit(h, 0)), "409 dispute")

	forged := play(h, resign(1))
	forged.Actions[0].Seat = 0
	s.expect(s.handIn(forged), "422 bad_signature")
	s.expect(s.handIn(play(h, move)), "422 unfinished")
	s.expect(s.handIn(play(seat(red, blue), resign(0))), "404 not_found")
	route := fmt.Sprintf("POST /v1/competitions/cup/matches/%s/files", idOf(forged))
	s.expect(s.ask(route, fileOf(play(seat(red, blue), resign(0)))), "422 wrong_match")
	s.expect(s.ask(route, "{}"), "400 bad_file")
	for x := range 5 {
		step := action.Action{Kind: "move", Params: map[string]int{"piece": 1, "x": 300 + x, "y": 200}}
		want := "200"
		if x == 4 {
			want = "409 too_many_files"
		}
		s.expect(s.handIn(play(h, step, resign(1))), want)
	}
	s.expectTable("red:1-0-0 blue:0-0-1")
}

func TestVoidCanBeUndoneWithinThePairLimit(t *testing.T) {
	s := startCup(t)
	s.amend("max_per_pair", "1")
	first := idOf(finalMatch())
	second := forfeit(seat(red, blue), 0)
	s.expect(s.upload(finalProof()), "201")
	must(s.admin.Void(t.Context(), cup, first))
	s.expect(s.upload(second), "201")
	if _, err := s.admin.Unvoid(t.Context(), cup, first); refusalIn(err).Code != "pair_limit" {
		t.Errorf("undoing a void past the limit gives %v", err)
	}
	s.expectTable("blue:1-0-0 red:0-0-1")

	must(s.admin.Void(t.Context(), cup, second.Claim.Matches[0].Match))
	must(s.admin.Unvoid(t.Context(), cup, first))
	must(s.admin.Unvoid(t.Context(), cup, first))
	s.expectTable("red:1-0-0 blue:0-0-1")
	s.expect(s.upload(finalProof()), "200")
}
