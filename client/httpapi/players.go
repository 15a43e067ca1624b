package httpapi

import "github.com/turnfold/turnfold/action"

// A PlayerName is the body with which an admin adds or renames a player.
type PlayerName struct {
	Name string `json:"name"`
}

// A PlayerKey is the body with which an admin moves a player's record.
type PlayerKey struct {
	Key action.PublicKey `json:"key"`
}
