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
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/server"
)

const serverVariable = "TURNFOLD_SERVER"

func serverFlag() urfave.Flag {
	return &urfave.StringFlag{
		Name:        "to",
		Usage:       "the server's `URL`",
		EnvVars:     []string{serverVariable},
		DefaultText: "the server running in this home",
	}
}

// remote returns the action of a command that speaks to the server that --to names.
func remote(run func(call, *client.Client) error) func(call) error {
	return func(c call) error {
		api, err := c.serverClient()
		if err != nil {
			return err
		}
		return explainRemote(run(c, api))
	}
}

func (c call) serverClient() (*client.Client, error) {
	address := c.String("to")
	if address == "" {
		running, err := server.Find(c.home())
		if err != nil {
			return nil, usage("no server is running in this home, so name one with --to URL")
		}
		address = running.URL
	}
	api, err := client.New(address)
	if err != nil {
		return nil, usage("--to: %v", err)
	}
	return api, nil
}

// asAdmin is [remote] with the admin token.
func asAdmin(run func(call, *client.Client) error) func(call) error {
	return remote(func(c call, api *client.Client) error {
		token, err := c.adminToken()
		if err != nil {
			return err
		}
		api.Token = token
		return run(c, api)
	})
}

// adminToken never gives the token in the home's file to another server than the home's own.
func (c call) adminToken() (string, error) {
	variable := server.Admin.Variable()
	errNoToken := usage("set %s to the server's admin token", variable)
	if os.Getenv(variable) == "" && !c.speaksToOwnServer() {
		return "", errNoToken
	}
	token, err := server.Admin.Token(c.home())
	if errors.Is(err, fs.ErrNotExist) {
		return "", errNoToken
	}
	return token, err
}

func (c call) speaksToOwnServer() bool {
	running, err := server.Find(c.home())
	if err != nil {
		return false
	}
	if c.String("to") == "" {
		return true
	}
	given := strings.TrimRight(c.String("to"), "/")
	return strings.Replace(given, "://localhost:", "://127.0.0.1:", 1) == running.URL
}

// explainRemote gives a code and an exit status to the errors of the network, a server or a competition.
func explainRemote(err error) error {
	if isUnreachable(err) {
		return &failure{Code: "network", Message: err.Error(), status: statusMachine}
	}
	if errors.Is(err, competition.ErrAudit) {
		return &failure{Code: "audit_failed", Message: err.Error(), status: statusRefused}
	}
	refusal, ok := httpapi.AsError(err)
	if !ok {
		return err
	}
	return &failure{
		Code:    printable(refusal.Code),
		Message: err.Error(),
		Action:  refusal.Action,
		status:  exitStatusOf(refusal.Status),
	}
}

func isUnreachable(err error) bool {
	_, ok := errors.AsType[*url.Error](err)
	return ok
}

// exitStatusOf goes by the HTTP status and not the code, since a later server may have new codes.
func exitStatusOf(httpStatus int) int {
	switch httpStatus {
	case http.StatusConflict, http.StatusUnprocessableEntity:
		return statusRefused
	case http.StatusRequestTimeout, http.StatusTooManyRequests:
		return statusMachine
	}
	if httpStatus >= http.StatusInternalServerError {
		return statusMachine
	}
	return statusUsage
}
