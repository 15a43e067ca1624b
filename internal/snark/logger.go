package snark

import (
	"os"
	"reflect"
	"sync"

	"github.com/consensys/gnark/logger"
	"github.com/rs/zerolog"
)

// gnark logs a line to stdout whenever it compiles, solves or verifies. It has one logger
// for the whole process, and no call takes another. So the first time that this package
// needs gnark, it turns that logger off, unless the program has set one of its own.

// silenceGnark must come before any call that compiles, reads or verifies with gnark.
var silenceGnark = sync.OnceFunc(disableDefaultLogger)

// defaultLogger is built as gnark builds the logger that it starts with.
var defaultLogger = zerolog.New(zerolog.ConsoleWriter{Out: os.Stdout, TimeFormat: "15:04:05"}).
	With().Timestamp().Logger()

func disableDefaultLogger() {
	if reflect.DeepEqual(logger.Logger(), defaultLogger) {
		logger.Disable()
	}
}
