package fold

// circuitDigests are checked in, because compiling a fold takes as long as thousands
// of verifications.
var circuitDigests = map[Class]string{
	15.5: "a22ccb2902ae9d78cee71d6570a823fe7ef35558f5e7600483b515d88a307f77",
	16:   "fab2162437de2cb168621f68f4be0433a4ce3e64043c48e372471cd38d0bcf2b",
	16.5: "5a69d88845ebf6c01a48a35c34131517289e2ef526b8704623414504212ba7eb",
	17:   "3b353aa757a16f2c731e7dc764b4b9d16d154aa7a09904b5e19132c5631379f9",
	17.3: "61172c0a15d6e0f01170f64ed6b99a08c4186cfdf122319f144f4e7bf8b28fe9",
	17.7: "9bc7f7a78961753bb47ff2d39764f35afa1bc3fdc05c995b7042135c724657c5",
	18:   "108a7dd6cd606494a7bb55f0500285355bd56c08e964e42304e6fd923b4ce2f5",
	18.3: "0c135c4e96d857daa1b42c44ea4f6005483a306e94cb92d8942404dc5681708b",
	18.7: "0fbd4facfb80c4b6b887bf97dbe56c51963963ff2973ff70925ffbb2ed9e762b",
	19:   "879b70475201346d8bc804f1beb01c6e83e8f1bfd208005ee0ec4bd3176890be",
	19.3: "92c1cafe3972cf5e4bb5377dbf40297bee784ac5808aede321be0c7f3a559842",
	19.7: "31a29ac0c77f1f4faf12d38d799187ff0013602cf0c4d61800f200c6e09b89aa",
	20:   "93007a86f9c7f886dba718069c2875194790e2908cd77670bc9d84adff4617a6",
	20.3: "1743b4553ebdfda3e1d3e980b3b11d3902938104d6347659fd364d1dc4f30bdb",
	20.7: "1bf0f51e805438527bb1b5c3b44e3bf2ea0440b1a598883686aa0e8b948c8072",
	21:   "66313f67bb9d4f7748f5a432523c1bbdf02d29171d4fe1adbbe7cbe6daf83a5e",
}

// Digest returns the digest of the class's circuit in hex, without compiling it.
func (c Class) Digest() string {
	return circuitDigests[c]
}

// The size and the digest of the join's circuit, known without compiling it.
const (
	JoinConstraints = 107_909
	JoinDigest      = "f2f72d6e5cb5ed3215a342b7c255a81bad8d9a1da32492220164be116f560b35"
)

// The same for the season circuit.
const (
	SeasonConstraints = 347_091
	SeasonDigest      = "461cf0a5dca497db51969910bd5089a93724f89ff077a52beda4df3eb8ed8b79"
)
