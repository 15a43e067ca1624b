package server

import (
	"errors"
	"net/http"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/server/internal/seasons"
)

// SeasonOptions say which season proofs a server keeps. The zero value keeps none up to date.
type SeasonOptions = seasons.Options

// seasonBytesPerRequest makes a large season file count as several requests.
const seasonBytesPerRequest = 64 << 10

var entryOffsetParam = intParam{name: "offset", most: rollup.MaxMatches}

func (s *Server) openSeasons() (err error) {
	s.seasons, err = seasons.Open(seasons.Config{
		Store:    s.Store,
		Games:    s.Games,
		Board:    s.board,
		Queue:    s.queue,
		Executor: s.Executor,
		Referee:  s.Referee,
		Log:      s.Log,
		Options:  s.Seasons,
	})
	return err
}

func (s *Server) seasonFile(w http.ResponseWriter, r *http.Request) error {
	id := r.PathValue("id")
	file, err := s.seasons.File(id)
	if err != nil {
		return err
	}
	s.limits.charge(r, len(file)/seasonBytesPerRequest)
	download(w, id+"-season.json", jsonType, file)
	return nil
}

func (s *Server) seasonCounts(w http.ResponseWriter, r *http.Request) error {
	season, err := s.seasons.Season(r.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, season.Counts())
}

func (s *Server) seasonEntries(w http.ResponseWriter, r *http.Request) error {
	offset, err := entryOffsetParam.read(r)
	if err != nil {
		return err
	}
	limit, err := limitParam.read(r)
	if err != nil {
		return err
	}
	season, err := s.seasons.Season(r.PathValue("id"))
	if err != nil {
		return err
	}
	entries, err := season.Entries(offset, limit)
	s.limits.charge(r, len(entries)/defaultPage)
	return replyOK(w, httpapi.EntryPage{Matches: entries}, err)
}

func (s *Server) playerReceipt(w http.ResponseWriter, r *http.Request) error {
	var key action.PublicKey
	if err := readPath(r, "key", &key); err != nil {
		return err
	}
	return s.sendReceipt(w, r, func(season *rollup.Season) (*rollup.Receipt, error) {
		return season.PlayerReceipt(key)
	})
}

func (s *Server) matchReceipt(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	return s.sendReceipt(w, r, func(season *rollup.Season) (*rollup.Receipt, error) {
		return season.MatchReceipt(match)
	})
}

func (s *Server) sendReceipt(
	w http.ResponseWriter, r *http.Request, receiptIn func(*rollup.Season) (*rollup.Receipt, error),
) error {
	season, err := s.seasons.Season(r.PathValue("id"))
	if err != nil {
		return err
	}
	receipt, err := receiptIn(season)
	if errors.Is(err, rollup.ErrNotFound) {
		return httpapi.Errorf(httpapi.CodeNotFound, "%v", err)
	}
	if err != nil {
		return err
	}
	file, err := receipt.Marshal()
	if err != nil {
		return err
	}
	download(w, "receipt.json", jsonType, string(file))
	return nil
}
