package aggregator

import (
	"math/big"

	"github.com/turnfold/turnfold/keys"
)

// PublicInputs returns those against which the statement's proof is checked.
func (s Statement) PublicInputs(own *keys.Verifier) ([]*big.Int, error) {
	in, err := s.instance(own)
	return in.inputs, err
}
