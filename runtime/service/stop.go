package service

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// The Shutdown method of http.Server loses requests under load. It closes each connection that is
// between requests, although the next may be on its way, and the system resets the connections that
// it has completed but that the server has not yet taken. So a stop here has three steps:
//
//  1. Take the waiting connections, and close the listener. New clients are then refused before they send anything.
//  2. Answer each further request with "Connection: close", so that busy clients end their connections themselves.
//  3. Close what is left, once it has been idle for a while.
const (
	// backlogQuiet is how long no connection must arrive before the listener closes, and backlogLimit the longest wait for that.
	backlogQuiet, backlogLimit = 50 * time.Millisecond, time.Second
	// idleQuiet is how long all connections must have been idle before they are closed.
	idleQuiet = 500 * time.Millisecond
	// stopLimit is how long a stop waits for requests. The time-outs of the server end a request before that, unless Go code hangs.
	stopLimit = readTimeout + writeTimeout
)

// serveUntil serves the connections of socket until ctx ends, and then stops as described above.
func serveUntil(ctx context.Context, server *http.Server, socket *net.TCPListener) error {
	var stopping atomic.Bool
	handler, open := server.Handler, &connections{busy: map[net.Conn]bool{}}
	server.ConnState = open.note
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stopping.Load() {
			w.Header().Set("Connection", "close")
		}
		handler.ServeHTTP(w, r)
	})
	defer server.Close()

	// A deadline in the past ends the Accept that is waiting, and leaves the socket open.
	defer context.AfterFunc(ctx, func() { _ = socket.SetDeadline(time.Now()) })()
	err := server.Serve(&drainingListener{TCPListener: socket})
	if ctx.Err() == nil {
		return err
	}
	stopping.Store(true)
	return open.awaitIdle()
}

// A drainingListener closes itself when its deadline passes, but first takes the connections that are waiting.
type drainingListener struct {
	*net.TCPListener
	drained bool
	waiting []net.Conn // those that were taken at the end, and that Accept has not returned yet
}

func (l *drainingListener) Accept() (net.Conn, error) {
	if !l.drained {
		conn, err := l.TCPListener.Accept()
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return conn, err
		}
		l.drain()
	}
	if len(l.waiting) == 0 {
		return nil, net.ErrClosed
	}
	conn := l.waiting[0]
	l.waiting = l.waiting[1:]
	return conn, nil
}

// drain takes connections until none has come for a moment, and then closes the socket. It holds them
// back meanwhile, since a client that got its answer would connect again.
func (l *drainingListener) drain() {
	for start := time.Now(); time.Since(start) < backlogLimit; {
		_ = l.SetDeadline(time.Now().Add(backlogQuiet)) // fails only if the socket is closed, and then Accept does too
		conn, err := l.TCPListener.Accept()
		if err != nil {
			break
		}
		l.waiting = append(l.waiting, conn)
	}
	l.drained = true
	l.Close()
}

// connections tracks the open connections of a server.
type connections struct {
	mu      sync.Mutex
	busy    map[net.Conn]bool // for each one, whether it has a request, or is new and so about to send one
	changes int               // counts the changes of state, so that a wait can tell that there were none
}

// note is the ConnState hook of the server.
func (c *connections) note(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changes++
	if state == http.StateClosed || state == http.StateHijacked {
		delete(c.busy, conn)
	} else {
		c.busy[conn] = state != http.StateIdle
	}
}

// count returns how many connections are open, how many of those are busy, and the number of changes so far.
func (c *connections) count() (open, busy, changes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, isBusy := range c.busy {
		if isBusy {
			busy++
		}
	}
	return len(c.busy), busy, c.changes
}

// awaitIdle waits until no connection is open, or all have been idle for idleQuiet. It fails after stopLimit.
func (c *connections) awaitIdle() error {
	start := time.Now()
	for quietSince, seen := start, 0; ; time.Sleep(10 * time.Millisecond) {
		open, busy, changes := c.count()
		if busy > 0 || changes != seen {
			quietSince, seen = time.Now(), changes
		}
		switch {
		case open == 0 || time.Since(quietSince) >= idleQuiet:
			return nil
		case time.Since(start) >= stopLimit:
			return fmt.Errorf("stopped with %d requests unfinished after %v", busy, stopLimit)
		}
	}
}
