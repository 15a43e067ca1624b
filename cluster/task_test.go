package cluster

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"go.temporal.io/sdk/converter"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
)

func TestAStoredLeafShiftsFewTasks(t *testing.T) {
	const size = 8
	witnesses := witnessesOf(game.Simulation{Game: nim.Game, Actions: 200})
	spanOf := func(group []game.Witness) aggregator.Span {
		return aggregator.Span{From: group[0].From, To: group[len(group)-1].To}
	}
	started := map[aggregator.Span]bool{}
	covered := 0
	for first, group := range groups(witnesses, size) {
		if first != covered || len(group) > size {
			t.Fatalf("after %d leaves come %d from %d", covered, len(group), first)
		}
		started[spanOf(group)] = true
		covered += len(group)
	}
	// A restart finds the first leaf in the store.
	redone := 0
	for _, group := range groups(witnesses[1:], size) {
		if !started[spanOf(group)] {
			redone += len(group)
		}
	}
	if covered != len(witnesses) || len(started) > covered/3 || redone > 4*size {
		t.Errorf("%d tasks cover %d leaves, of which a restart redoes %d", len(started), covered, redone)
	}
}

func payloadBytes(g goal) int {
	return must(converter.GetDefaultDataConverter().ToPayload(taskOf(g))).Size()
}

func TestTheLargestTasksFitAPayload(t *testing.T) {
	const (
		refusedAt      = 2 << 20
		warnedAt       = 512 << 10
		leafProofBytes = 244
	)
	leaf := nimGoal()
	leaf.Advice = slices.Repeat([][]byte{make([]byte, fr.Bytes)}, maxAdvice)
	if got := payloadBytes(leaf); got > refusedAt {
		t.Errorf("the largest leaf has %d bytes", got)
	}

	slots := slices.Max(fold.Classes()).Slots()
	widest := goal{Statement: leaf.Statement}
	widest.Statement.Spans = make([]aggregator.Span, slots)
	widest.Leaves = slices.Repeat([]foldedLeaf{{Proof: make([]byte, leafProofBytes)}}, slots)
	if got := payloadBytes(widest); got > warnedAt {
		t.Errorf("the widest fold has %d bytes", got)
	}

	oversized := []game.Witness{{Advice: make([]game.Advice, maxAdvice+1)}}
	err := newClient(nil).coordinator(nil).ProveLeaves(t.Context(), nimAction, oversized, nil)
	if err == nil || !strings.Contains(err.Error(), "Temporal can carry") {
		t.Errorf("a larger leaf: got %v", err)
	}
}

// Workers of an earlier release read this form.
func TestAFoldsLeavesTravelAsSpansAndProofs(t *testing.T) {
	leaf := nimGoal().Statement
	statement := leaf
	statement.Fold.Circuit = "fold/17"
	children := []aggregator.Child{{Statement: leaf, Proof: aggregator.Groth16{0xab}}}
	sent := must(json.Marshal(must(stepGoal(nil, statement, children))))

	span := leaf.Spans[0]
	want := fmt.Sprintf(`"leaves":[{"from":"%s","to":"%s","proof":"ab"}]`, span.From, span.To)
	if !strings.Contains(string(sent), want) {
		t.Errorf("it sent %s", sent)
	}
	var received goal
	if err := json.Unmarshal(sent, &received); err != nil || !reflect.DeepEqual(received.children(), children) {
		t.Errorf("it received %+v: %v", received.children(), err)
	}
}

func TestATaskIsKnownByItsStatement(t *testing.T) {
	id := taskOf(nimGoal()).id("a")
	for name, c := range map[string]struct {
		change  func(*goal)
		keepsID bool
	}{
		"its evidence": {change: func(g *goal) { g.Advice = nil }, keepsID: true},
		"its key":      {change: func(g *goal) { g.Statement.Leaf.Key[31]++ }},
		"its fold key": {change: func(g *goal) { g.Statement.Fold.Key[31]++ }},
		"its start":    {change: func(g *goal) { g.Statement.Spans[0].From[0]++ }},
		"its end":      {change: func(g *goal) { g.Statement.Spans[0].To[0]++ }},
	} {
		changed := nimGoal()
		c.change(&changed)
		changedID := taskOf(changed).id("a")
		if (changedID == id) != c.keepsID {
			t.Errorf("with a change to %s, the ID is %s", name, changedID)
		}
	}
	if taskOf(nimGoal()).id("b") == id {
		t.Error("two queues share an ID")
	}
}

// A coordinator joins the tasks that one of an earlier release began, and their workers read its own.
func TestLeavesAndFoldsKeepTheirFormAndID(t *testing.T) {
	const sent = `{"goals":[{"statement":{"leaf":{"circuit":"nim/1/action","key":"%[1]s"},%[2]s` +
		`"spans":[{"from":"%[1]s","to":"%[1]s"}]},%[3]s}],"patience":60000000000}`
	zero := strings.Repeat("0", 64)
	leaf := fmt.Sprintf(sent, zero, "", `"advice":["AQ=="]`)
	folded := fmt.Sprintf(sent, zero, `"fold":{"circuit":"fold/17","key":"`+zero+`"},`,
		`"leaves":[{"from":"`+zero+`","to":"`+zero+`","proof":"ab"}]`)
	digest := sha256.Sum256(fmt.Appendf(nil, "%[1]s %[1]s [{%[1]s %[1]s}]\n", zero))

	for circuit, text := range map[string]string{"nim/1/action": leaf, "fold/17": folded} {
		var received task
		if err := json.Unmarshal([]byte(text), &received); err != nil {
			t.Fatal(err)
		}
		if again := string(must(json.Marshal(received))); again != text {
			t.Errorf("%s travels as %s", circuit, again)
		}
		if id := received.id("league"); id != fmt.Sprintf("league/%s/%x", circuit, digest) {
			t.Errorf("%s has the ID %s", circuit, id)
		}
		if queue := received.workflowQueue("league"); queue != "league" {
			t.Errorf("the workflow of %s runs on %q", circuit, queue)
		}
	}
}
