package lift

// The size and the digest of the circuit are checked in, because compiling it takes as long as
// thousands of verifications.
const (
	Constraints   = 1_499_449
	CircuitDigest = "96335b78081aed8b1b6372c98120296216ba0e3585ba5cf3a3632a96fcfc4219"
)
