package client_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/player/wire"
)

// A flakyNetwork fails so many requests, and then gives one answer to all. It opens no connection.
type flakyNetwork struct {
	failures int
	// isSilent holds if a request that fails gets no sign of that.
	isSilent bool
	answer   string
}

func (n *flakyNetwork) RoundTrip(r *http.Request) (*http.Response, error) {
	if n.failures == 0 {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(n.answer))}, nil
	}
	n.failures--
	if n.isSilent {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	return nil, net.ErrClosed
}

func (n *flakyNetwork) table(onAway func(error)) *client.Table {
	api := must(client.New("http://league.example"))
	api.HTTP = &http.Client{Transport: n}
	api.OnAway = onAway
	return api.Table(wire.TableID{}, "")
}

func TestALongOutageIsToldOnce(t *testing.T) {
	for failures, want := range map[int]int{3: 0, 100: 1} {
		synctest.Test(t, func(t *testing.T) {
			told := 0
			network := flakyNetwork{failures: failures, answer: `{"last": 7}`}
			receipt := must(network.table(func(error) { told++ }).Deliver(t.Context(), nil))
			if receipt.Last != 7 || told != want {
				t.Errorf("%d failures were told %d times, and gave %+v", failures, told, receipt)
			}
		})
	}
}

func TestASilentConnectionIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := flakyNetwork{failures: 1, isSilent: true, answer: `{"last": 7}`}
		if receipt := must(network.table(nil).Deliver(t.Context(), nil)); receipt.Last != 7 {
			t.Errorf("the receipt is %+v", receipt)
		}

		network = flakyNetwork{failures: 1, isSilent: true, answer: "data: {\"stage\": \"cancelled\"}\n\n"}
		for update, err := range network.table(nil).Updates(t.Context(), 0) {
			if err != nil || update.Stage != wire.Cancelled {
				t.Errorf("the stream gave %+v and %v", update, err)
			}
		}
	})
}
