package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func open(t *testing.T, dir string) *server {
	s, err := openServer(dir, "Li", DemoShop())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	return s
}

func send(s *server, method, id, text string) (result reply, status int) {
	w := httptest.NewRecorder()
	s.handler().ServeHTTP(w, httptest.NewRequest(method, "/conversations/"+id, strings.NewReader(text)))
	json.Unmarshal(w.Body.Bytes(), &result)
	return result, w.Code
}

func TestARestartInsideACall(t *testing.T) {
	dir := t.TempDir()
	var last reply
	for _, text := range []string{"pay", "7.50", "yes"} {
		s := open(t, dir)
		last, _ = send(s, "POST", "a", text)
		s.close()
	}
	if !slices.Contains(last.Lines, "bot: Paid $7.50.") || len(last.Variables.Payments) != 1 ||
		last.Variables.Payments[0].Amount.String() != "7.5" || !last.Variables.Payments[0].Day.Before(last.Variables.Due) || last.State != "menu" {
		t.Errorf("got %+v", last)
	}
}

func TestTimeoutsFireAfterARestart(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s := open(t, dir)
		send(s, "POST", "overdue", "")
		time.Sleep(50 * time.Second)
		send(s, "POST", "waiting", "")
		s.close()
		time.Sleep(20 * time.Second)

		s = open(t, dir)
		for _, want := range [][2]int64{{1, 0}, {1, 1}, {2, 1}, {2, 2}} {
			overdue, _ := send(s, "GET", "overdue", "")
			waiting, _ := send(s, "GET", "waiting", "")
			if got := [2]int64{overdue.Variables.Silences, waiting.Variables.Silences}; got != want || waiting.Done != (want[1] == 2) {
				t.Errorf("silences are %v, want %v, in %+v", got, want, waiting)
			}
			time.Sleep(41 * time.Second)
		}
	})
}

func TestATimeoutOutlastsAnUnreadableFile(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s := open(t, dir)
		send(s, "POST", "a", "")
		file := s.file("a")
		os.Rename(file, file+".away")
		os.Mkdir(file, 0o700)
		time.Sleep(time.Minute + time.Second)
		os.Remove(file)
		os.Rename(file+".away", file)
		time.Sleep(retryDelay)
		if got, _ := send(s, "GET", "a", ""); got.Variables.Silences != 1 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAMessageThatCannotBeSavedIsAnError(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "chats")
	s := open(t, dir)
	os.Remove(dir)
	if _, status := send(s, "POST", "a", "pay"); status != http.StatusInternalServerError {
		t.Errorf("got status %d", status)
	}
}

func TestMessagesAtOnceAreAllAnswered(t *testing.T) {
	s := open(t, t.TempDir())
	const count = 20
	var senders sync.WaitGroup
	for i := range count {
		senders.Go(func() { send(s, "POST", "a", fmt.Sprint("order ", 2000+i)) })
	}
	senders.Wait()
	all, _ := send(s, "GET", "a", "")
	for i := range count {
		if want := fmt.Sprintf("bot: Order %d is not one of ours.", 2000+i); !slices.Contains(all.Lines, want) {
			t.Errorf("%q is not among %q", want, all.Lines)
		}
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	dir := t.TempDir()
	damaged := filepath.Join(dir, "damaged.json")
	os.WriteFile(damaged, []byte(`{"flow":null}`), 0o600)
	s := open(t, dir)
	for _, c := range []struct {
		method, id, text string
		want             int
	}{
		{"GET", "absent", "", http.StatusNotFound},
		{"POST", "..%2Fup", "", http.StatusBadRequest},
		{"POST", "a", strings.Repeat("x", maxMessage+1), http.StatusBadRequest},
		{"POST", "damaged", "bye", http.StatusInternalServerError},
	} {
		if _, status := send(s, c.method, c.id, c.text); status != c.want {
			t.Errorf("%s %s gives %d, want %d", c.method, c.id, status, c.want)
		}
	}
	entries, _ := os.ReadDir(dir)
	if content, _ := os.ReadFile(damaged); len(entries) != 1 || string(content) != `{"flow":null}` {
		t.Errorf("the folder has %v, with %s", entries, content)
	}
}

func TestOnlyThisMachineIsServedByDefault(t *testing.T) {
	if host, _, _ := net.SplitHostPort(defaultAddress); !net.ParseIP(host).IsLoopback() {
		t.Errorf("the default address is %s", defaultAddress)
	}
}
