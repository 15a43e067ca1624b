package game

// CountersignAnything is what a cheat's client would do.
var CountersignAnything = (*Position).countersign

// MaxContextBytes is the longest context that a setup may have.
const MaxContextBytes = maxContextBytes

// Encode gives the test vectors an action in numbers.
var Encode = encode
