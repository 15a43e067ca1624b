// Package cost estimates the memory, disk and time that proving takes.
//
// Start with [FoldMemory], which decides the folds that a machine can make. The figures
// are for each constraint, and are rounded up from measurements of Arena and the folds.
package cost

import (
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/keys"
)

const (
	// BaseMemory is for the program, the store and the keys of leaves.
	BaseMemory = 540e6
	// TableMemory is what [FoldMemory] sets aside for the tables of leaves' keys.
	TableMemory = keys.MaxTableBytes
	// DefaultMemory is what a prover takes itself to have when it is given no limit.
	DefaultMemory = 4e9
)

// Bytes for each constraint of a circuit.
const (
	foldPeakBytes  = 2600 // in memory, at the peak of making the keys or a proof
	leafKeyBytes   = 1500 // in memory, for the circuit and its key
	leafProofBytes = 600  // in memory, for each proof under way
	foldDiskBytes  = 710  // on disk, for the key and the compiled circuit
	leafDiskBytes  = 480
)

// foldSlowdown is how much longer a fold's constraint takes to prove than a leaf's.
// The numbers of its field are twice as long.
const foldSlowdown = 3

// FoldMemory returns the peak memory of a process that makes leaves, and folds of a class.
func FoldMemory(class fold.Class) uint64 {
	return BaseMemory + TableMemory + foldPeakBytes*uint64(class.Constraints())
}

// LeafKeyMemory returns the memory of a leaf's circuit and key, once they are loaded.
func LeafKeyMemory(constraints int) uint64 { return leafKeyBytes * uint64(constraints) }

// LeafProofMemory returns the memory that each leaf adds while it is being proved.
func LeafProofMemory(constraints int) uint64 { return leafProofBytes * uint64(constraints) }

// FoldDisk returns the size of the files that hold a fold's keys.
func FoldDisk(class fold.Class) uint64 { return foldDiskBytes * uint64(class.Constraints()) }

// LeafDisk returns the size of the files that hold a leaf's keys.
func LeafDisk(constraints int) uint64 { return leafDiskBytes * uint64(constraints) }

// LeafTime returns the time to prove a leaf. The unit is the time of one of its constraints.
func LeafTime(constraints int) float64 { return float64(constraints) }

// FoldTime returns the time to prove a fold, in the unit of [LeafTime].
func FoldTime(class fold.Class) float64 { return foldSlowdown * float64(class.Constraints()) }

// What merging takes. Most of a lift's constraints are on bits, which cost less than others.
const (
	// MergeMemory is the peak memory of a process that makes lifts and joins, however many.
	MergeMemory = BaseMemory + liftPeakBytes*lift.Constraints + foldPeakBytes*fold.JoinConstraints

	// LiftDisk and JoinDisk are the sizes of the files that hold their keys.
	LiftDisk = leafDiskBytes * lift.Constraints
	JoinDisk = foldDiskBytes * fold.JoinConstraints

	// LiftTime and JoinTime are in the unit of [LeafTime].
	LiftTime = 0.8 * lift.Constraints
	JoinTime = foldSlowdown * fold.JoinConstraints

	liftPeakBytes = 1200
)

// SeasonMemory is the peak memory of a process that makes season proofs. It holds the lift's keys meanwhile.
const SeasonMemory = BaseMemory + liftPeakBytes*lift.Constraints + foldPeakBytes*fold.SeasonConstraints
