//go:build slow

package aggregator_test

import (
	"context"
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// In these tests a cheat wants a merged proof of a false result. It has one foreign key, for which it can prove
// anything, and all the honest proving keys. It makes its own witnesses, so no native check is in its way.

// provers has one prover for each role.
type provers [keys.RoleJoin + 1]*keys.Prover

func (p provers) key(role keys.Role) *keys.VerifyingKey { return p[role].VerifyingKey() }
func (p provers) forLift(role keys.Role) *lift.Key      { return must(p.key(role).ForLift()) }

func (p provers) joinKeys() fold.JoinKeys {
	return fold.JoinKeys{
		Lift:  onBLS12377(p.key(keys.RoleLift)),
		Join:  p.forLift(keys.RoleJoin),
		Folds: []*lift.Key{p.forLift(keys.RoleFold)},
	}
}

func (p provers) content(span aggregator.Span) fold.Content {
	return fold.RunContent(fold.KeyDigest(onBLS12377(p.key(keys.RoleLeaf))), []fold.Span{foldSpanOf(span)})
}

// A forgery is a fold or a join, with what it takes to lift it.
type forgery struct {
	role   keys.Role
	key    *lift.Key
	inputs []*big.Int
	proof  aggregator.Groth16
}

// A cheat has the honest provers, and uses its own in the place of one.
type cheat struct {
	honest, used provers
	foreign      keys.Role
	claim        aggregator.Claim
	span         aggregator.Span
}

// fold returns a fold of the false span. If the lift's key is foreign, the fold needs no proof.
func (c cheat) fold() forgery {
	leafKey := c.used.key(keys.RoleLeaf)
	f := forgery{role: keys.RoleFold, key: c.used.forLift(keys.RoleFold), inputs: inputsOfFold(leafKey, c.span)}
	switch c.foreign {
	case keys.RoleFold:
		f.proof = proveLaxly(c.used[keys.RoleFold], f.inputs)
	case keys.RoleLeaf:
		encoded := proveLaxly(c.used[keys.RoleLeaf], inputsOfLeaf(c.span))
		leaf := fold.Leaf{Span: foldSpanOf(c.span), Proof: decodeOnBLS12377(encoded)}
		assignment := must(fold.Classes()[0].Assign(onBLS12377(leafKey), []fold.Leaf{leaf}))
		proof := must(c.used[keys.RoleFold].Prove(context.Background(), assignment, keys.ProveOptions{}))
		f.proof = snark.EncodeProof(proof)
	}
	return f
}

func decodeOnBLS12377(proof aggregator.Groth16) *bls12377.Proof {
	return must(snark.DecodeProof(ecc.BLS12_377, proof)).(*bls12377.Proof)
}

// foreignJoin returns a join of the false span under the cheat's own key, whose inputs name the keys of named.
func (c cheat) foreignJoin(named provers) forgery {
	inputs := must(fold.JoinInputs(named.joinKeys(), named.content(c.span)))
	proof := proveLaxly(c.used[keys.RoleJoin], inputs)
	return forgery{role: keys.RoleJoin, key: c.used.forLift(keys.RoleJoin), inputs: inputs, proof: proof}
}

func (c cheat) lift(f forgery) fold.Lifted {
	prover := c.used[keys.RoleLift]
	lifted := fold.Lifted{Inputs: lift.PublicInputs(f.key, f.inputs)}
	if f.role == keys.RoleJoin {
		lifted.Folds = c.used.joinKeys().Folds
	}
	if c.foreign == keys.RoleLift {
		lifted.Proof = decodeOnBLS12377(proveLaxly(prover, lifted.Inputs))
		return lifted
	}
	below := must(snark.DecodeProof(ecc.BW6_761, f.proof)).(*bw6761.Proof)
	assignment := must(lift.Assign(f.key, below, f.inputs))
	lifted.Proof = must(prover.Prove(context.Background(), assignment, keys.ProveOptions{})).(*bls12377.Proof)
	return lifted
}

// join proves the real join under its honest key, with inputs that name the keys of named.
func (c cheat) join(named provers, lifted fold.Lifted) (forgery, error) {
	joinKeys := named.joinKeys()
	content := named.content(c.span)
	assignment := must(fold.AssignJoin(joinKeys, content, []fold.Lifted{lifted}))
	proof, err := c.honest[keys.RoleJoin].Prove(context.Background(), assignment, keys.ProveOptions{})
	if err != nil {
		return forgery{}, err
	}
	return forgery{
		role:   keys.RoleJoin,
		key:    c.honest.forLift(keys.RoleJoin),
		inputs: must(fold.JoinInputs(joinKeys, content)),
		proof:  snark.EncodeProof(proof),
	}, nil
}

// checkCannotHide checks that no join of the lift can name only honest keys, whatever it says the lift is of.
func (c cheat) checkCannotHide(t *testing.T, depth int, lifted fold.Lifted) {
	t.Helper()
	for _, folds := range [][]*lift.Key{nil, c.honest.joinKeys().Folds, c.used.joinKeys().Folds} {
		lifted.Folds = folds
		if _, err := c.join(c.honest, lifted); !errors.Is(err, keys.ErrUnsatisfied) {
			t.Errorf("at depth %d, a join that names the honest keys gives %v", depth, err)
		}
	}
}

// checkRefused checks that only the pairing check is left to refuse a file that names the honest keys, and does.
func (c cheat) checkRefused(t *testing.T, depth int, f forgery) {
	t.Helper()
	name := func(role keys.Role) aggregator.KeyName { return nameOf(c.honest.key(role)) }
	join := &aggregator.Join{
		Key:   name(keys.RoleJoin),
		Lift:  name(keys.RoleLift),
		Folds: []aggregator.KeyName{name(keys.RoleFold)},
		Tree:  []aggregator.Node{{Leaf: name(keys.RoleLeaf), Spans: []aggregator.Span{c.span}}},
	}
	file := &aggregator.Proof{
		Claim:      c.claim,
		Statements: []aggregator.Statement{{Join: join}},
		Proofs:     []aggregator.Groth16{f.proof},
	}
	err := verifier.Verify(reread(file))
	if !errors.Is(err, aggregator.ErrInvalid) || !strings.Contains(err.Error(), "pairing") {
		t.Errorf("at depth %d the verifier gives %v", depth, err)
	}
}

// climb merges a forgery again and again, from one depth to the deepest.
func (c cheat) climb(t *testing.T, f forgery, firstDepth int) {
	const deepest = 3
	for depth := firstDepth; depth <= deepest; depth++ {
		lifted := c.lift(f)
		c.checkCannotHide(t, depth, lifted)
		// A join that admits to the foreign key is satisfied, which shows that the lift is a good one.
		admitted, err := c.join(c.used, lifted)
		if err != nil {
			t.Fatalf("at depth %d, a join that names the foreign key gives %v", depth, err)
		}
		c.checkRefused(t, depth, admitted)
		f = admitted
	}
}

// climbFromForeignJoin is climb for a cheat whose first join is under its own key.
func (c cheat) climbFromForeignJoin(t *testing.T) {
	// Such a join may have the very inputs of an honest one.
	disguised := c.foreignJoin(c.honest)
	c.checkRefused(t, 1, disguised)
	c.checkCannotHide(t, 2, c.lift(disguised))

	lifted := c.lift(c.foreignJoin(c.used))
	c.checkCannotHide(t, 2, lifted)
	admitted := must(c.join(c.used, lifted))
	c.checkRefused(t, 2, admitted)

	// That join is under the honest key, and names the foreign one. So no third join fits both.
	lifted = c.lift(admitted)
	c.checkCannotHide(t, 3, lifted)
	if _, err := c.join(c.used, lifted); !errors.Is(err, keys.ErrUnsatisfied) {
		t.Errorf("at depth 3, a join that names the foreign key gives %v", err)
	}
}

// It takes nine lifts.
func TestForeignKeysFailAtEveryDepth(t *testing.T) {
	circuits := []keys.Circuit{
		keys.ActionCircuit(nim.Game),
		aggregator.FoldCircuit(fold.Classes()[0]),
		aggregator.LiftCircuit(),
		aggregator.JoinCircuit(),
	}
	var honest provers
	for _, circuit := range circuits {
		honest[circuit.Role] = must(set.Prover(t.Context(), circuit))
	}
	claim := swappedScores()
	span := spanOf(claim.Matches[0])
	for _, circuit := range circuits {
		t.Run(circuit.Role.String(), func(t *testing.T) {
			c := cheat{honest: honest, used: honest, foreign: circuit.Role, claim: claim, span: span}
			c.used[c.foreign] = laxProver(newKeySet(t), circuit)
			if c.foreign == keys.RoleJoin {
				c.climbFromForeignJoin(t)
				return
			}
			c.climb(t, c.fold(), 1)
		})
	}
}
