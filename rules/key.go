package rules

import (
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
)

// A Key is the public key of an open action's author. The zero Key is nobody's. In a board
// it takes a whole field element, and needs no tag.
type Key struct {
	wrappedKey
}

// A key is held as its x, which no other key has.
type wrappedKey = arith.Wrapper[arith.Value]

func (k Key) unwrap() arith.Value { return arith.Unwrap(k.wrappedKey) }

// Equal reports whether k and other are the same key. It costs two constraints.
func (k Key) Equal(other Key) Bool { return wrapBool(k.unwrap().Equal(other.unwrap())) }

// Known returns the key, for views and bots, or zeros for the zero Key. It takes about as long
// as checking a signature. Outside a step function, a Key can also index a map.
func (k Key) Known() PublicKey { return gadget.KeyWithX(k.unwrap().Element()) }
