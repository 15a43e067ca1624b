// Package player is one player's side of a match: it checks what the others send, and
// signs only what is safe to sign.
//
// Make a [Player] from a signing key and a [Journal]. One player calls [Player.Offer],
// the others call [Player.Join], and then each calls [Player.Act] in turn. Each of those
// takes the latest [game.Match] and returns a [View], whose Match goes to the other
// players by any means. [Player.Look] checks a match and signs nothing.
//
// A proof shows that a history is legal, but not that it is the only one. An opponent
// could go back to an earlier position to get another roll of the dice. So a player
// records each match in the journal before releasing any signature or dice secret in it,
// and afterwards signs only what extends that record. The record also holds the
// player's seed and hidden state. After a journal is restored from a backup, call
// [MarkRestored] and [Player.Resume].
//
// To play through a server's relay, call [Player.Follow]. Its [Live] takes the relay's events
// one update at a time, under the same rules and over the same journal.
//
// A referee is a Player with no seat. It calls [Player.GiveNotice], and then
// [Player.Timeout] if the notice runs out unanswered.
//
// This package opens no file, and builds for js/wasm. [MemoryJournal] is a journal in
// memory, package filejournal keeps one in a folder, and package keyring keeps signing
// keys in a folder.
package player
