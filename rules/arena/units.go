package arena

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

// Stats are what a piece can do. Hit, wound and save are thresholds for a die.
type Stats struct {
	Health       int `json:"health"`
	Movement     int `json:"movement"`
	Range        int `json:"range"`
	RangedHit    int `json:"ranged_hit"`
	RangedWound  int `json:"ranged_wound"`
	RangedDamage int `json:"ranged_damage"`
	MeleeHit     int `json:"melee_hit"`
	MeleeWound   int `json:"melee_wound"`
	MeleeDamage  int `json:"melee_damage"`
	Save         int `json:"save"`
}

type unit struct {
	name   string
	points int
	Stats
}

var units = []unit{
	{name: "peasant", points: 5, Stats: Stats{
		Health: 2, Movement: 150, Save: 6, MeleeHit: 4, MeleeWound: 5, MeleeDamage: 1,
	}},
	{name: "archer", points: 10, Stats: Stats{
		Health: 2, Movement: 150, Save: 6, MeleeHit: 4, MeleeWound: 5, MeleeDamage: 1,
		Range: 300, RangedHit: 3, RangedWound: 4, RangedDamage: 1,
	}},
	{name: "swordsman", points: 20, Stats: Stats{
		Health: 3, Movement: 120, Save: 4, MeleeHit: 3, MeleeWound: 3, MeleeDamage: 1,
	}},
	{name: "spearman", points: 20, Stats: Stats{
		Health: 3, Movement: 120, Save: 4, MeleeHit: 3, MeleeWound: 3, MeleeDamage: 1,
	}},
	{name: "light_cavalry", points: 30, Stats: Stats{
		Health: 3, Movement: 350, Save: 5, MeleeHit: 3, MeleeWound: 4, MeleeDamage: 1,
	}},
	{name: "heavy_cavalry", points: 30, Stats: Stats{
		Health: 5, Movement: 280, Save: 3, MeleeHit: 3, MeleeWound: 3, MeleeDamage: 2,
	}},
	{name: "ballista", points: 30, Stats: Stats{
		Health: 3, Movement: 70, Save: 5, MeleeHit: 4, MeleeWound: 5, MeleeDamage: 1,
		Range: 500, RangedHit: 3, RangedWound: 2, RangedDamage: 2,
	}},
	{name: "hero", points: 60, Stats: Stats{
		Health: 5, Movement: 150, Save: 3, MeleeHit: 2, MeleeWound: 3, MeleeDamage: 2,
		Range: 100, RangedHit: 2, RangedWound: 3, RangedDamage: 2,
	}},
}

// unitNamed finds a unit by its name, in any letter case.
func unitNamed(name string) (unit, bool) {
	for _, u := range units {
		if strings.EqualFold(u.name, name) {
			return u, true
		}
	}
	return unit{}, false
}

// The greatest stats that a piece's row has room for.
const (
	maxHealth    = 1<<8 - 1
	maxDamage    = 1<<8 - 1
	maxDistance  = 1<<11 - 1
	maxThreshold = 1<<3 - 1
)

// A limit is a number of the setup, and the range that it must be in.
type limit struct {
	name               string
	value, least, most int
}

func checkLimits(limits ...limit) error {
	for _, l := range limits {
		if l.value < l.least || l.value > l.most {
			return fmt.Errorf("%s is %d, and must be from %d to %d", l.name, l.value, l.least, l.most)
		}
	}
	return nil
}

func (s Stats) check() error {
	return checkLimits(
		limit{"the health in its stats", s.Health, 1, maxHealth},
		limit{"movement", s.Movement, 0, maxDistance},
		limit{"range", s.Range, 0, maxDistance},
		limit{"ranged_hit", s.RangedHit, 0, maxThreshold},
		limit{"ranged_wound", s.RangedWound, 0, maxThreshold},
		limit{"ranged_damage", s.RangedDamage, 0, maxDamage},
		limit{"melee_hit", s.MeleeHit, 0, maxThreshold},
		limit{"melee_wound", s.MeleeWound, 0, maxThreshold},
		limit{"melee_damage", s.MeleeDamage, 0, maxDamage},
		limit{"save", s.Save, 0, maxThreshold},
	)
}

// piece returns the row of a piece with these stats.
func (s Stats) piece(seat, health int, unit string) piece {
	return piece{
		Seat:     rules.Const(seat),
		Health:   rules.Const(health),
		Movement: rules.Const(s.Movement),
		Range:    rules.Const(s.Range),
		Ranged:   newWeapon(s.RangedHit, s.RangedWound, s.RangedDamage),
		Melee:    newWeapon(s.MeleeHit, s.MeleeWound, s.MeleeDamage),
		Save:     rules.Const(s.Save),

		Unit:       unit,
		FullHealth: s.Health,
	}
}

func newWeapon(hit, wound, damage int) weapon {
	return weapon{Hit: rules.Const(hit), Wound: rules.Const(wound), Damage: rules.Const(damage)}
}
