package aggregator_test

import (
	"crypto/sha256"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
)

// Stores hold proofs under these names, and derive the IDs of proof files from them.
func TestStatementIDsAreThoseThatStoresHold(t *testing.T) {
	leafKey := aggregator.KeyName{Circuit: "nim/1/action", Key: keys.Digest{1}}
	foldKey := aggregator.KeyName{Circuit: "fold/17", Key: keys.Digest{2}}
	span := spanOf(planOfLength(7).Claim.Matches[0])
	from := span.From.String()
	to := span.To.String()

	leaf := aggregator.Statement{Leaf: leafKey, Spans: []aggregator.Span{span}}
	want := "leaf/" + leafKey.Key.String() + "/" + from + "/" + to
	if leaf.ID() != want || leaf.Role() != keys.RoleLeaf || leaf.Key() != leafKey {
		t.Errorf("a leaf is %s, of role %v under %v", leaf.ID(), leaf.Role(), leaf.Key())
	}

	folded := aggregator.Statement{Leaf: leafKey, Fold: foldKey, Spans: []aggregator.Span{span, span}}
	spans := keys.Digest(sha256.Sum256([]byte(from + to + from + to)))
	want = "fold/" + foldKey.Key.String() + "/" + leafKey.Key.String() + "/" + spans.String()
	if folded.ID() != want || folded.Role() != keys.RoleFold || folded.Key() != foldKey {
		t.Errorf("a fold is %s, of role %v under %v", folded.ID(), folded.Role(), folded.Key())
	}
}

func TestIDsOfLiftsAndJoinsAreThoseThatStoresHold(t *testing.T) {
	const (
		joinID = "join/580e2f2b471ffcbb819e5cc7939dad540159331062b48c8acd11bd215c381508/" +
			"e773014a51b289a8e8993c944b2666aed3e61d1199040b6fa1842bd6686aab2d/" +
			"e29f9901ec040900ccd6107d190c7def81a8706fe7f4af749982c656c42ed1f4"
		foldID = "fold/64013f030fb1b40abba1d4571e697e9c9d9f668dd37857497744157187a80ef5/" +
			"8dd400c15958a090476316abf6844761f8314c5b1bacb5377d05bbde899d9675/" +
			"5a0e62b0f2a99748bf591dcd541d7f4874ef1587f1e0ccc196c937c23aef1d8f"
	)
	joined := readSample(depthThreeSample).Statements[0]
	liftKey := joined.Join.Lift
	if joined.ID() != joinID || joined.Role() != keys.RoleJoin || joined.Key() != joined.Join.Key {
		t.Errorf("a join is %s, of role %v under %v", joined.ID(), joined.Role(), joined.Key())
	}
	for id, lifted := range map[string]aggregator.Statement{
		joinID: joined,
		foldID: readSample(flatGameSample).Statements[0],
	} {
		lifted.Lift = liftKey
		want := "lift/" + liftKey.Key.String() + "/" + id
		if lifted.ID() != want || lifted.Role() != keys.RoleLift || lifted.Key() != liftKey {
			t.Errorf("a lift is %s, of role %v under %v", lifted.ID(), lifted.Role(), lifted.Key())
		}
	}
}

func TestJoinsOfOtherTreesHaveOtherIDs(t *testing.T) {
	forgeryOf := map[string]string{}
	for name, forge := range consistentTreeForgeries {
		p := readSample(depthThreeSample)
		forge(mergedFile{Proof: p, Join: p.Statements[0].Join})
		id := p.Statements[0].ID()
		if other, isTaken := forgeryOf[id]; isTaken {
			t.Errorf("%q and %q have one ID", name, other)
		}
		forgeryOf[id] = name
	}
}

func TestAJoinNamesEachOfItsKeysOnce(t *testing.T) {
	var circuits []string
	for _, key := range readSample(depthThreeSample).Statements[0].Keys() {
		circuits = append(circuits, key.Circuit)
	}
	want := "arena/1/pack arena/1/action wolf/1/action fold/15.5 fold/16.5 fold/17 lift/1 join/1"
	if got := strings.Join(circuits, " "); got != want {
		t.Errorf("got %s", got)
	}
}
