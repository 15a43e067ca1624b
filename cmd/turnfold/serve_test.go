package main_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A season is the competition named cup, and the people around it. All start with empty
// homes, and work in one folder.
type season struct {
	operator, player, auditor user
	server                    *server
	// toServer is the flag with which anyone but the operator reaches the server.
	toServer string
}

// Each step builds on the files and the server that the earlier ones leave.
func TestServeRunsASeason(t *testing.T) {
	skipIfShort(t, "its server makes keys of its own")
	folder := newUserWithoutKeys(t)
	s := &season{
		operator: folder.withHome("operator"),
		player:   folder.withHome("player"),
		auditor:  folder.withHome("auditor"),
	}
	s.startServer()
	s.openCompetition()
	s.submitResults()
	s.auditResults()
	s.operator.succeeds("backup -o backup.zip")
	s.voidAndClose()
	if runtime.GOOS != "windows" { // Windows cannot send an interrupt.
		s.stopServer()
	}
	s.restoreBackup()
}

func (s *season) startServer() {
	s.player.playDuel("friendly.json", "", blueResigns)
	s.player.writeRoster()

	s.operator.exits(statusBadInput, "competition list", "no server is running")
	s.server = s.operator.serve()
	s.toServer = " --to " + s.server.url
	// The server has the store, so a proof would need a file to go to.
	s.operator.exits(statusMachine, "prove friendly.json", "-o")
}

func (s *season) openCompetition() {
	operator := s.operator
	operator.exits(statusBadInput, "competition create cup --no-referee --clock 60s", "must be the referee")
	operator.write("nobody.csv", "name,key\n")
	operator.exits(statusBadInput, "competition create cup --roster nobody.csv --no-referee", "no players")

	const endOfLastDay = "2999-12-31, at the end of that day"
	operator.succeeds("competition create cup --roster roster.csv --no-referee --closes 2999-12-31",
		"is open", endOfLastDay)
	operator.exits(statusBadInput, "competition update cup --closes=", "the word none")
	operator.exits(statusBadInput, "competition update cup --closes 9999-12-31", "9999; for no limit")
	operator.exits(statusBadInput, "competition update cup --closes 0001-01-01T00:00:00Z", "from 1970")
	operator.succeeds("competition show cup", endOfLastDay, "1 pinned")
}

func (s *season) submitResults() {
	operator := s.operator
	player := s.player
	context := operator.cupContext()

	// A duel counts only once the operator has pinned its setup. A player cannot change the competition.
	player.playDuel("match.json", context, redPasses, blueResigns)
	player.exits(statusRejected, "submit match.json --json"+s.toServer, `"custom_setup"`)
	operator.write("duel.json", duel)
	operator.succeeds("competition update cup --setup duel.json")
	player.exits(statusBadInput, "competition close cup"+s.toServer, "TURNFOLD_ADMIN_TOKEN")

	out := player.exits(statusRejected, "submit friendly.json --competition cup --json"+s.toServer, `"wrong_context"`)
	if strings.Contains(out, "Fetching") {
		player.Error("it fetched keys for a match that cannot count")
	}
	player.succeeds("submit match.json -o proof.json"+s.toServer,
		"Fetching the proving key of fold/", "now counts in cup")
	player.succeeds("submit proof.json --competition cup"+s.toServer, "already counts")

	player.playDuel("again.json", context, blueResigns)
	operator.succeeds("competition update cup --max-per-pair 1 --closes none", "1 for each pair")
	player.exits(statusRejected, "submit again.json --json"+s.toServer, `"pair_limit"`)
}

// The auditor takes the server's keys, and makes the server's table from the proofs alone.
func (s *season) auditResults() {
	auditor := s.auditor
	importKeys := "keys import " + s.server.url + " --keyset league"
	wrongDigest := strings.Repeat("0", 64)
	auditor.exits(statusRejected, importKeys+" --expect "+wrongDigest, "digest")
	auditor.succeeds(importKeys, "Fetching")
	auditor.succeeds("competition audit cup --keyset league -o cup"+s.toServer, "follows from the proofs of 1 match")

	type row struct {
		Name   string `json:"name"`
		Wins   int    `json:"wins"`
		Draws  int    `json:"draws"`
		Losses int    `json:"losses"`
	}
	type table struct {
		Standings []row `json:"standings"`
	}
	want := []row{{Name: "red", Wins: 1}, {Name: "blue", Losses: 1}}
	for _, line := range []string{
		"competition standings cup" + s.toServer,
		"tournament standings cup/proofs --keys cup/keys.json --roster cup/roster.csv --counted cup/counted.json",
	} {
		got := decodeJSON[table](auditor, auditor.succeeds(line+" --json"))
		if !slices.Equal(got.Standings, want) {
			auditor.Errorf("%s gives %+v", line, got)
		}
	}
}

func (s *season) voidAndClose() {
	const firstMatchWord = 5 // The list's headings come first.
	matches := s.operator.succeeds("competition matches cup", "red v blue")
	match := strings.Fields(matches)[firstMatchWord]
	s.operator.succeeds("competition void cup "+match, "is void")
	s.player.exits(statusRejected, "submit proof.json"+s.toServer, "voided")

	s.operator.succeeds("competition close cup", "is closed")
	s.player.exits(statusRejected, "submit again.json"+s.toServer, "cup is closed")
}

func (s *season) stopServer() {
	s.server.interrupt()
	log := s.server.log.String()
	if !strings.Contains(log, "shutting down") {
		s.operator.Errorf("the log lacks the shutdown:\n%s", log)
	}
	adminToken := strings.TrimSpace(s.operator.read("operator/tokens/admin"))
	if strings.Contains(log, adminToken) {
		s.operator.Errorf("the log has the admin's token:\n%s", log)
	}
	s.operator.succeeds("backup -o stopped.zip")
}

// The backup was made before the match was voided, so in a new home it counts again.
func (s *season) restoreBackup() {
	s.operator.exits(statusBadInput, "restore backup.zip", "not empty")

	successor := s.operator.withHome("successor")
	successor.exits(statusBadInput, "restore proof.json", "not a whole backup")
	successor.succeeds("restore backup.zip")
	successor.serve()
	successor.succeeds("competition audit cup", "follows from the proofs of 1 match")
}

// A server holds its home's store. Commands can still read that, but cannot change it.
func TestCommandsBesideAServer(t *testing.T) {
	skipIfShort(t, "it proves two actions")
	t.Parallel()
	u := newUser(t)
	u.succeeds("simulate --actions 3 -o match.json")
	id := storedID(t, u.succeeds("prove match.json --action 1"))
	list := u.succeeds("list")

	server := u.serve()
	u.succeeds("list", list)
	u.succeeds("show "+id, "of level action")
	u.succeeds("export " + id + " -o first.json")
	u.succeeds("prove match.json --action 2 -o second.json", "not stored")
	u.succeeds("verify first.json second.json --level action")
	u.succeeds("check", "no damage")
	u.exits(statusMachine, "prove match.json --action 2 --json", `"store_locked"`, "add -o FILE")
	u.exits(statusMachine, "prune --json", `"store_locked"`, server.url, "stop the server")
}
