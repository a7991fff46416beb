// Package drive holds conversations with generated flows, and prints all that can be seen of them.
package drive

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

type flow[V any] interface {
	Start(time.Time) ([]string, error)
	Hear(time.Time, string) ([]string, error)
	Tick(time.Time) ([]string, error)
	State() string
	Done() bool
	Variables() V
}

// Talk runs each script on a new flow, and prints a line for each step. A step is a text to hear,
// or "" for a call of Tick, and steps are three seconds apart. A second flow, which is stored and
// restored before every step, must behave the same.
func Talk[V any, F flow[V]](newFlow func() F, scripts [][]string) {
	for _, script := range scripts {
		kept, twin := newFlow(), newFlow()
		for i, text := range script {
			step := func(f F) string {
				var said []string
				var err error
				switch now := time.Unix(int64(3*i), 0).UTC(); {
				case i == 0:
					said, err = f.Start(now)
				case text == "":
					said, err = f.Tick(now)
				default:
					said, err = f.Hear(now, text)
				}
				return fmt.Sprintf("%q %s %s %v %v", said, cause(err), f.State(), f.Done(), f.Variables())
			}
			stored, err := json.Marshal(twin)
			twin = newFlow()
			if err == nil {
				err = json.Unmarshal(stored, twin)
			}
			outcome := step(kept)
			if other := step(twin); err != nil || other != outcome {
				outcome += fmt.Sprintf(", but from %s: %v, %s", stored, err, other)
			}
			fmt.Println(outcome)
		}
	}
}

func cause(err error) string {
	if err == nil {
		return "ok"
	}
	for _, known := range []string{"division", "gotos", "calls", "ended", "started"} {
		if strings.Contains(err.Error(), known) {
			return known
		}
	}
	return err.Error()
}
