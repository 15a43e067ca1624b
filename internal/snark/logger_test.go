package snark

import (
	"bytes"
	"os"
	"testing"

	"github.com/consensys/gnark/logger"
	"github.com/rs/zerolog"
)

// gnark starts with no logger under "go test", so the command's tests are what show that
// defaultLogger matches the real one.
func TestOnlyGnarksDefaultLoggerIsSilenced(t *testing.T) {
	defer logger.Set(logger.Logger())

	logger.Set(defaultLogger)
	disableDefaultLogger()
	if logger.Logger().GetLevel() != zerolog.Disabled {
		t.Error("the default logger is still on")
	}

	for name, chosen := range map[string]zerolog.Logger{
		"another output": defaultLogger.Output(new(bytes.Buffer)),
		"another level":  defaultLogger.Level(zerolog.WarnLevel),
		"JSON on stdout": zerolog.New(os.Stdout),
	} {
		logger.Set(chosen)
		disableDefaultLogger()
		if logger.Logger().GetLevel() == zerolog.Disabled {
			t.Errorf("a program's logger with %s was turned off", name)
		}
	}
}
