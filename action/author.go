package action

// MaxSerial is the greatest serial number of an open action.
const MaxSerial = 1<<48 - 1

// An Author is whoever signed an open action, which a seat then puts in the match. They
// need not be a player.
type Author struct {
	Key PublicKey `json:"key"`
	// Serial tells apart actions of one author that are otherwise the same.
	Serial    int       `json:"serial"`
	Signature Signature `json:"signature"`
}
