package cli

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/server"
)

const serverVariable = "TURNFOLD_SERVER"

func serverFlag() urfave.Flag {
	return &urfave.StringFlag{
		Name: "to", Usage: "the server's `URL`", EnvVars: []string{serverVariable},
		DefaultText: "the server running in this home",
	}
}

// remote returns the action of a command that speaks to the server that --to names.
func remote(run func(call, *client.Client) error) func(call) error {
	return func(c call) error {
		address := c.String("to")
		if address == "" {
			running, err := server.Find(c.home())
			if err != nil {
				return usage("no server is running in this home, so name one with --to URL")
			}
			address = running.URL
		}
		api, err := client.New(address)
		if err != nil {
			return usage("--to: %v", err)
		}
		return explainRemote(run(c, api))
	}
}

// asAdmin is [remote] with the admin token. The home's own is for no other server.
func asAdmin(run func(call, *client.Client) error) func(call) error {
	return remote(func(c call, api *client.Client) (err error) {
		running, notRunning := server.Find(c.home())
		isOwn := notRunning == nil && (c.String("to") == "" || isSameServer(c.String("to"), running.URL))
		api.Token, err = server.Admin.Token(c.home())
		if errors.Is(err, fs.ErrNotExist) || !isOwn && os.Getenv(server.Admin.Variable()) == "" {
			return usage("set %s to the server's admin token", server.Admin.Variable())
		} else if err != nil {
			return err
		}
		return run(c, api)
	})
}

func isSameServer(given, own string) bool {
	return strings.Replace(strings.TrimRight(given, "/"), "://localhost:", "://127.0.0.1:", 1) == own
}

// explainRemote gives a code and an exit status to what only a server can cause.
func explainRemote(err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return &failure{Code: "network", Message: err.Error(), status: statusMachine}
	}
	if errors.Is(err, client.ErrAudit) {
		return &failure{Code: "audit_failed", Message: err.Error(), status: statusRefused}
	}
	refusal, ok := errors.AsType[*client.Error](err)
	if !ok {
		return err
	}
	f := &failure{Code: printable(refusal.Code), Message: err.Error(), Action: refusal.Action, status: statusUsage}
	switch status := refusal.Status; {
	case status == http.StatusConflict || status == http.StatusUnprocessableEntity:
		f.status = statusRefused
	case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		f.status = statusMachine
	}
	return f
}
