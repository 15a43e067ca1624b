// Package aggregator turns a match into one small proof, and verifies such proofs.
//
// To verify, call [ReadProof] and then [Verifier.Verify]. To prove, make a [Plan]
// with [NewPlan], or join many with [Tournament], and give it to [Pipeline.Prove].
//
// A proof is made as a tree of steps. Each step is one Groth16 proof of a [Statement],
// by a circuit that has one of these roles:
//
//   - A leaf, on BLS12-377, proves one action or one pack of actions.
//   - A fold, on BW6-761, verifies many leaves and shows that they link.
//   - A lift, on BLS12-377, verifies one fold or join.
//   - A join, on BW6-761, verifies several lifts.
//
// A proof file holds only the root of each tree. By default that is a fold, so a phase, a turn
// and a game are all folds of the same leaves. Lifts and joins merge proofs into one, to any depth: see
// [Verifier.PlanMerge] for finished proofs, and [Shape] for a match or a tournament.
//
// A pipeline has an [Executor] make each step, and keeps it in a [Store]. Packages
// storage and cluster provide those on Pebble and Temporal, and this one links neither.
package aggregator
