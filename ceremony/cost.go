package ceremony

import (
	"math"

	"github.com/turnfold/turnfold/ceremony/internal/mpc"
)

// A Cost is about what a ceremony takes, with two contributors to each phase. Times are processor
// time with the fastest kernel, and most of it spreads over every core.
type Cost struct {
	// ContributeSeconds is for the first contribution. A later one also checks all before it.
	ContributeSeconds int64 `json:"contribute_seconds"`
	// FinishSeconds is for closing phase 1, which is the longest step.
	FinishSeconds int64 `json:"finish_seconds"`
	// VerifySeconds is for checking the finished ceremony. Each step of phase 2 takes nearly as long.
	VerifySeconds int64 `json:"verify_seconds"`
	// FolderBytes is the size of the finished transcript.
	FolderBytes int64 `json:"folder_bytes"`
	// MemoryBytes is the most that a step holds, if the collector runs at [GCPercent].
	MemoryBytes int64 `json:"memory_bytes"`
}

// GCPercent suits a process that takes a step, for debug.SetGCPercent. Nearly all that a step
// holds is points, which have no pointers, so collecting often costs little. At Go's default a
// step can take nearly twice the memory.
const GCPercent = 20

const contributorsPerPhase = 2

// These figures are fitted to ceremonies that were measured with AVX-512 IFMA.
const (
	secondsPerWork = 85e-9
	// The time to check a step, as a part of the time to make a contribution.
	phase1CheckShare = 0.45
	closeCheckShare  = 0.3 // of a contribution to phase 1
	phase2CheckShare = 0.7

	// A check of phase 1 holds two contributions. gnark copies one, and adds scalars and their digits.
	phase1Copies = 4.3
	// Later steps hold the circuits' points, and either a basis or the keys, beside phase 1.
	closeCopies = 2.5
	// baseMemory is for the program and the arithmetic's own buffers.
	baseMemory = 300e6
	// circuitShare is the memory of the compiled circuits, as a part of that of their points.
	circuitShare = 0.5
)

func costOf(sizes []mpc.Size) Cost {
	e := mpc.NewEstimate(sizes)
	phase1 := secondsPerWork * float64(e.Phase1.Work)
	closing := secondsPerWork * float64(e.Close.Work)
	phase2 := secondsPerWork * float64(e.Phase2.Work)
	checkPhase1 := contributorsPerPhase * phase1CheckShare * phase1
	checkPhase2 := contributorsPerPhase * phase2CheckShare * phase2
	deriving := phase2 // The last beacon is one more contribution.
	return Cost{
		ContributeSeconds: roundUp(phase1),
		FinishSeconds:     roundUp(checkPhase1 + closing),
		VerifySeconds:     roundUp(checkPhase1 + closeCheckShare*phase1 + checkPhase2 + deriving),
		FolderBytes:       contributorsPerPhase*(e.Phase1.Bytes+e.Phase2.Bytes) + e.Close.Bytes,
		MemoryBytes:       peakMemory(e),
	}
}

func peakMemory(e mpc.Estimate) int64 {
	powers := float64(e.Phase1.Bytes)
	points := float64(e.Close.Bytes)
	held := circuitShare*points + max(phase1Copies*powers, powers+closeCopies*points)
	return roundUp(baseMemory + held*(100+GCPercent)/100)
}

func roundUp(x float64) int64 { return int64(math.Ceil(x)) }
