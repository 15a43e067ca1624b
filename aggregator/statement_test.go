package aggregator_test

import (
	"crypto/sha256"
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
