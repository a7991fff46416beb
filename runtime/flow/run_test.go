//go:build go1.25

package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestRun(t *testing.T) {
	type input struct {
		at   time.Duration
		text string
	}
	const s = time.Second
	for name, test := range map[string]struct {
		inputs  []input
		close   bool
		timeout time.Duration
		said    []string
		err     error
		took    time.Duration
	}{
		"least time":             {inputs: []input{{0, "再"}, {s, "见"}}, said: []string{"0s hello", "2s bye"}, took: 2 * s},
		"after the least time":   {inputs: []input{{7 * s, "再见"}}, said: []string{"0s hello", "7s bye"}, took: 7 * s},
		"greatest time":          {inputs: []input{{s, "hm"}}, said: []string{"0s hello", "10s what is hm", "10s hello", "20s hello", "30s bye"}, took: 30 * s},
		"closed is silence":      {close: true, said: []string{"0s hello", "10s hello", "20s bye"}, took: 20 * s},
		"closed with no timer":   {inputs: []input{{0, "menu"}}, close: true, said: []string{"0s hello", "2s choose"}, err: ErrInputClosed, took: 2 * s},
		"cancelled when timed":   {timeout: 5 * s, said: []string{"0s hello"}, err: context.DeadlineExceeded, took: 5 * s},
		"cancelled when untimed": {inputs: []input{{0, "menu"}}, timeout: time.Hour, said: []string{"0s hello", "2s choose"}, err: context.DeadlineExceeded, took: time.Hour},
		"cancelled before":       {timeout: -1, err: context.DeadlineExceeded},
		"failed step":            {inputs: []input{{3 * s, "fail"}}, said: []string{"0s hello"}, err: errService, took: 3 * s},
	} {
		t.Run(name, func(t *testing.T) {
			// synctest fails a test that leaves a goroutine behind.
			synctest.Test(t, func(t *testing.T) {
				start, ctx := time.Now(), t.Context()
				if test.timeout != 0 {
					var cancel context.CancelFunc
					ctx, cancel = context.WithTimeout(ctx, test.timeout)
					defer cancel()
				}
				in := make(chan string)
				go func() {
					for _, input := range test.inputs {
						time.Sleep(input.at - time.Since(start))
						in <- input.text
					}
					if test.close {
						close(in)
					}
				}()
				var said []string
				m := newDesk()
				err := m.Run(ctx, in, func(line string) { said = append(said, fmt.Sprint(time.Since(start), " ", line)) })
				if took := time.Since(start); !errors.Is(err, test.err) || took != test.took {
					t.Errorf("Run = %v after %v; want %v after %v", err, took, test.err, test.took)
				}
				// A timer left running would show here.
				left := stored(t, m)
				time.Sleep(24 * time.Hour)
				if !slices.Equal(said, test.said) || stored(t, m) != left {
					t.Errorf("said %q, want %q; the flow went from %s to %s", said, test.said, left, stored(t, m))
				}
			})
		})
	}
}

func TestRunResumesAStoredClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, first := time.Now(), newDesk()
		says(first.Start(start))(t, "hello")
		time.Sleep(4 * time.Second)
		m := newDesk()
		if err := m.Unmarshal([]byte(stored(t, first))); err != nil {
			t.Fatal(err)
		}
		var said []string
		record := func(line string) { said = append(said, fmt.Sprint(time.Since(start), " ", line)) }
		for range 2 { // running an ended flow does nothing
			err := m.Run(t.Context(), make(chan string), record)
			says(said, err)(t, "10s hello", "20s bye")
		}
	})
}
