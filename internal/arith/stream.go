package arith

const (
	// MaxChoices is the most values that one number from a [Stream] can have.
	MaxChoices = 1 << 30

	// Each number takes 68 bits, so that its bias is at most 2^-38. The three from one hash
	// use only its low 204 bits, which are within 2^-48 of uniform. Higher bits would be
	// biased, because the modulus is not a power of two.
	fractionBits     = 68
	fractionsPerHash = 3
)

// A Stream turns one unpredictable element into any number of uniform integers.
type Stream struct {
	tag    Tag
	seed   Value
	hashes int    // made so far
	unused []Bool // of the latest hash
}

// NewStream returns a stream that is independent of those with another tag or seed.
func NewStream(tag Tag, seed Value) *Stream { return &Stream{tag: tag, seed: seed} }

// Below returns the next number, from 0 to n − 1, or 0 if n is 0 or s is not enabled.
// Where s is enabled, n must be from 0 to [MaxChoices].
//
// The number is ⌊u·n⌋ for a fraction u from the hash. Both the hash and the product have
// only one binary form here, so the prover has no choice.
func (stream *Stream) Below(s Scope, n Int) Int {
	n = If(s.enabled, n, Const(0))
	if n.low < 0 || n.high > MaxChoices {
		n = s.Within(n, 0, MaxChoices, "the limit of a random number")
	}
	product := stream.nextFraction().Mul(n.value)
	whole := split(product, fractionBits+widthOf(n.high))[fractionBits:]
	return Int{value: join(whole), high: max(0, n.high-1)}
}

func (stream *Stream) nextFraction() Value {
	if len(stream.unused) == 0 {
		hash := stream.tag.Hash(stream.seed, Const(stream.hashes).value)
		stream.hashes++
		stream.unused = CanonicalBits(hash)[:fractionsPerHash*fractionBits]
	}
	fraction := join(stream.unused[:fractionBits])
	stream.unused = stream.unused[fractionBits:]
	return fraction
}
