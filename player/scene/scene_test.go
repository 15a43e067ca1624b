package scene_test

import (
	"strings"
	"testing"

	"github.com/turnfold/turnfold/player/scene"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/wolf"
)

func picture(title string, isFaded bool, labels ...rules.Label) *rules.Picture {
	marks := []rules.Mark{{X: 5, Y: 5, Radius: 1, Title: title, Faded: isFaded}}
	return &rules.Picture{Width: 10, Height: 10, Marks: marks, Labels: labels}
}

func TestAnActionIsDrawnOverItsOwnersBoard(t *testing.T) {
	score := rules.Label{Text: "score"}
	s := scene.New(wolf.Game, scene.Pictures{
		Now:    picture("public", false, score),
		Action: picture("public", false, score, rules.Label{Text: "missed"}),
		Own:    picture("private", false, score),
	})
	hasAll := strings.Contains(s.SVG, "private") && strings.Contains(s.SVG, "missed")
	if !hasAll || strings.Count(s.SVG, "score") != 1 || s.ActionSVG != "" {
		t.Errorf("got %+v", s)
	}
}

func TestAnActionThatClearsTheBoardIsDrawnApart(t *testing.T) {
	s := scene.New(wolf.Game, scene.Pictures{
		Now:    picture("alive", false),
		Action: picture("dead", true, rules.Label{Text: "missed"}),
	})
	if strings.Contains(s.SVG, "missed") || !strings.Contains(s.ActionSVG, "missed") {
		t.Errorf("got %+v", s)
	}
}

func TestKindsComeWithNoPicture(t *testing.T) {
	s := scene.New(wolf.Game, scene.Pictures{})
	kinds := s.Kinds
	isRight := kinds["hide"].Hides && kinds["answer"].OnlyProves && !kinds["kill"].OnlyProves
	if !isRight || kinds["kill"].Params[0].Name != "sheep" || s.SecretFields[0] != "sheep" || s.SVG != "" {
		t.Errorf("got %+v", s)
	}
}
