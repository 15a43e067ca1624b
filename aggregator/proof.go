package aggregator

import (
	"io"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// Limits on a proof file.
const (
	MaxProofBytes = 64 << 20
	MaxFolds      = 4096
)

// A file has a later version only if it needs it, so that every release can read a flat proof of a match for two.
const (
	flatVersion   = 1
	mergedVersion = 2
	placesVersion = 3
)

var proofFormat = jsonfile.Format{
	Name: "turnfold-proof", Version: placesVersion, OldestVersion: flatVersion, MaxBytes: MaxProofBytes,
}

// A Proof is a claim with its evidence. Nothing in one may be believed until
// [Verifier.Verify] has accepted it.
type Proof struct {
	Claim Claim `json:"claim"`
	// Statements says what each of Proofs proves. Their spans, in order, lead
	// through each match of the claim in turn.
	Statements []Statement `json:"statements"`
	Proofs     []Groth16   `json:"proofs"`
}

// appendEvidence adds the statements and proofs of another, but not its claim.
func (p *Proof) appendEvidence(other *Proof) {
	p.Statements = append(p.Statements, other.Statements...)
	p.Proofs = append(p.Proofs, other.Proofs...)
}

// IsMerged reports whether any of the proof's Groth16 proofs is a join.
func (p *Proof) IsMerged() bool {
	return slices.ContainsFunc(p.Statements, func(s Statement) bool { return s.Join != nil })
}

// Groth16 is one proof in gnark's compressed encoding. As text it is hex.
type Groth16 = action.Groth16

type proofFile struct {
	jsonfile.Header
	Proof
}

// ReadProof decodes a proof file, without verifying it.
func ReadProof(r io.Reader) (*Proof, error) {
	file, err := jsonfile.Read[proofFile](r, proofFormat)
	if err != nil {
		return nil, err
	}
	if needed := file.version(); file.Version < needed {
		return nil, jsonfile.Malformed("the file of such a proof has version %d, not %d", needed, file.Version)
	}
	if file.Version < placesVersion {
		file.Claim = file.Claim.changed(MatchClaim.withPlaces)
	}
	return &file.Proof, nil
}

// version returns the first version of the file that can hold the proof just as it is.
func (p *Proof) version() int {
	if slices.ContainsFunc(p.Claim.Matches, MatchClaim.hasNewFields) {
		return placesVersion
	}
	if p.IsMerged() || slices.Contains(p.Claim.Levels, LevelSpan) {
		return mergedVersion
	}
	return flatVersion
}

// Marshal returns the proof file.
func (p *Proof) Marshal() ([]byte, error) {
	file := proofFile{proofFormat.Header(), *p}
	if p.Claim.followsFromWinners() {
		file.Claim = p.Claim.changed(MatchClaim.withoutPlaces)
	}
	file.Version = file.version()
	return jsonfile.Marshal(file)
}
