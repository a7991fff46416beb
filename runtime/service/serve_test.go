package service

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"
)

// startServing runs Serve on a free port, for a service with the one rule Double. stop ends it, and
// returns its exit status and its log.
func startServing(t *testing.T, double func(string) (string, error), flags ...string) (address string, stop func() (int, string)) {
	handler := &Handler{Version: "v", Rules: []Rule{{Name: "Double", Params: []string{"s"}, Plain: double}}}
	ctx, cancel := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	var log strings.Builder
	status := make(chan int, 1)
	go func() {
		status <- Serve(ctx, handler, "doubler", append(flags, "-listen", "127.0.0.1:0"), stdout, &log)
		stdout.Close()
	}()
	_, err := fmt.Fscanf(printed, "listening on http://%s\n", &address)
	if err != nil {
		t.Fatal(err, &log)
	}
	return address, func() (int, string) {
		cancel()
		return <-status, log.String()
	}
}

func double(s string) (string, error) { return s + s, nil }

// ask sends one request on conn, and reports whether the connection can take another.
func ask(conn net.Conn, facts string, keepAlive bool) (staysOpen bool, _ error) {
	request, _ := http.NewRequest("POST", "http://service/Double", strings.NewReader(facts))
	request.Close = !keepAlive
	err := request.Write(conn)
	if err != nil {
		return false, err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return false, err
	}
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != 200 {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return !response.Close, err
}

// The clients do not use http.Client, which would hide a lost request by sending it again.
func TestAStopUnderLoadDropsNoRequest(t *testing.T) {
	var evaluated, answered atomic.Int64
	underLoad := make(chan struct{})
	address, stop := startServing(t, func(s string) (string, error) {
		if evaluated.Add(1) == 300 {
			close(underLoad)
			time.Sleep(idleQuiet + 2*backlogQuiet) // this request is still running when the others are done
		}
		return s + s, nil
	})
	var clients sync.WaitGroup
	for i := range 16 {
		clients.Add(1)
		go func() {
			defer clients.Done()
			for {
				conn, err := net.Dial("tcp", address)
				if err != nil {
					return
				}
				for staysOpen := true; staysOpen && err == nil; answered.Add(1) {
					staysOpen, err = ask(conn, `"a"`, i%2 == 0)
				}
				conn.Close()
				if err != nil {
					t.Errorf("a request was lost: %v", err)
					return
				}
			}
		}()
	}
	<-underLoad
	status, log := stop()
	clients.Wait()
	if status != 0 || evaluated.Load() != answered.Load() {
		t.Errorf("exit status %d after %d evaluations and %d answers\n%s", status, evaluated.Load(), answered.Load(), log)
	}
}

func TestFactsAreKeptOnlyIfAskedFor(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "requests")
	for flag, wantsFacts := range map[string]bool{"-log-requests": false, "-log-facts": true} {
		address, stop := startServing(t, double, flag, "-record", folder)
		conn, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		_, err = ask(conn, "\n \"Secret\"\n", false)
		conn.Close()
		if _, log := stop(); err != nil || !strings.Contains(log, `"rule":"Double","status":200`) || strings.Contains(log, "Secret") != wantsFacts {
			t.Errorf("with %s: %v\n%s", flag, err, log)
		}
	}
	if recorded, err := os.ReadFile(filepath.Join(folder, "Double.jsonl")); string(recorded) != "\"Secret\"\n\"Secret\"\n" {
		t.Errorf("recorded %q, %v", recorded, err)
	}
}

func TestGoexitIsAnsweredAndLogged(t *testing.T) {
	address, stop := startServing(t, func(string) (string, error) {
		runtime.Goexit()
		return "", nil
	})
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	staysOpen, err := ask(conn, `"a"`, true)
	conn.Close()
	const want = `500 Internal Server Error: {"error":"Go code ended the evaluation; see the service's log","version":"v"}` + "\n"
	if staysOpen || err == nil || err.Error() != want {
		t.Errorf("got %v; the connection stays open: %t", err, staysOpen)
	}
	if _, log := stop(); !strings.Contains(log, `"stack":["runtime.Goexit `) || !strings.Contains(log, t.Name()) {
		t.Errorf("the log lacks the place:\n%s", log)
	}
}

func TestARecordedArrayIsOneInput(t *testing.T) {
	folder := t.TempDir()
	handler := &Handler{Rules: []Rule{
		{Name: "Loose", Params: []string{"x"}, Plain: func(x any) (any, error) { return x, nil }},
		{Name: "List", Params: []string{"x"}, Plain: func(x []int) ([]int, error) { return x, nil }},
	}}
	var err error
	handler.recorder, err = newRecorder(folder, handler.Rules, handler.logger())
	if err != nil {
		t.Fatal(err)
	}
	for rule, want := range map[string]string{"Loose": "[[1,2]]\n", "List": "[1,2]\n"} {
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("POST", "/"+rule, strings.NewReader("[1, 2]")))
		handler.recorder.files[rule].Close()
		if recorded, err := os.ReadFile(filepath.Join(folder, rule+".jsonl")); string(recorded) != want {
			t.Errorf("%s: recorded %q, %v", rule, recorded, err)
		}
	}
}

func TestARequestCannotSetHiddenFields(t *testing.T) {
	type Session struct{ Admin bool }
	type order struct {
		Session  `json:"-"`
		Verified bool `json:"-"`
		total    int
	}
	total := func(o order) (int, error) { return o.total, nil }
	handler := &Handler{Rules: []Rule{{Name: "Total", Params: []string{"o"}, Plain: total}}}
	for body, want := range map[string]string{
		`{"total": 1}`:                 `{"result":1,`,
		`{"verified": true}`:           `unknown field \"verified\": o has total"`,
		`{"Admin": true}`:              "unknown field",
		`{"Session": {"Admin": true}}`: "unknown field",
	} {
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequest("POST", "/Total", strings.NewReader(body)))
		if !strings.Contains(answer.Body.String(), want) {
			t.Errorf("%s: got %s, want %s", body, answer.Body, want)
		}
	}
}

// A deadlineWriter notes the deadlines that a handler sets for its connection.
type deadlineWriter struct {
	*httptest.ResponseRecorder
	read, write time.Time
}

func (w *deadlineWriter) SetReadDeadline(at time.Time) error  { w.read = at; return nil }
func (w *deadlineWriter) SetWriteDeadline(at time.Time) error { w.write = at; return nil }

func TestASlowClientIsCutOff(t *testing.T) {
	handler := &Handler{Rules: []Rule{{Name: "Double", Params: []string{"s"}, Plain: double}}}
	for _, own := range []time.Duration{0, time.Hour} {
		ctx := context.WithValue(t.Context(), http.ServerContextKey, &http.Server{ReadTimeout: own, WriteTimeout: own})
		w := &deadlineWriter{ResponseRecorder: httptest.NewRecorder()}
		handler.ServeHTTP(w, httptest.NewRequestWithContext(ctx, "POST", "/Double", iotest.ErrReader(os.ErrDeadlineExceeded)))
		if w.Code != http.StatusRequestTimeout || w.read.IsZero() != (own > 0) || w.write.IsZero() != (own > 0) {
			t.Errorf("in a server with time-outs of %v: status %d, deadlines %v and %v", own, w.Code, w.read, w.write)
		}
	}
}
