package player

import (
	"encoding/hex"
	"fmt"
	"path"
	"strings"

	"github.com/turnfold/turnfold/game"
)

// A journal has five kinds of entry. Their names are part of the stored format.
//
//	KEY/NONCE.json                       a party's record of a match
//	KEY/NONCE.rolled-back                empty; marks a record that may be out of date
//	KEY/pages/NONCE/N.json               the early actions of a live match's record, from action N
//	KEY/refereed/MATCH/notice.json       the latest notice that a referee gave
//	KEY/refereed/MATCH/shown-N-SUM.json  a version of the match that reached the referee
const (
	recordSuffix   = ".json"
	markSuffix     = ".rolled-back"
	pagesFolder    = "pages"
	refereedFolder = "refereed"
	noticeEntry    = "notice.json"
	shownPrefix    = "shown-"
)

// recordName names a record by the match's nonce, and not by its ID. A seed is then
// never used for two setups, even if an opponent offers one nonce twice.
func (p Player) recordName(nonce game.Nonce) string {
	return path.Join(p.Signer.Public().String(), hex.EncodeToString(nonce[:])+recordSuffix)
}

// pageName names the page of a record that follows so many actions.
func pageName(record string, before int) string {
	party, nonce := path.Split(strings.TrimSuffix(record, recordSuffix))
	return path.Join(party, pagesFolder, nonce, fmt.Sprintf("%d.json", before+1))
}

func isRecordName(name string) bool {
	return strings.Count(name, "/") == 1 && strings.HasSuffix(name, recordSuffix)
}

func markName(record string) string { return strings.TrimSuffix(record, recordSuffix) + markSuffix }

// refereeFolder takes a match that has started, and has a referee.
func refereeFolder(v *View) string {
	return path.Join(v.Match.Setup.Referee.String(), refereedFolder, v.Position.Match().String())
}

func noticeName(v *View) string { return path.Join(refereeFolder(v), noticeEntry) }

func isNoticeName(name string) bool {
	matched, _ := path.Match(path.Join("*", refereedFolder, "*", noticeEntry), name) // The pattern is valid.
	return matched
}

// shownName follows from the whole match, so no version can replace another.
func shownName(v *View) string {
	entry := fmt.Sprintf("%s%d-%.16s.json", shownPrefix, len(v.Match.Actions), fingerprint(v.Match))
	return path.Join(refereeFolder(v), entry)
}

func isShownName(name string) bool { return strings.HasPrefix(path.Base(name), shownPrefix) }
