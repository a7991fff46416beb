package regexp

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestLogStaysSmall(t *testing.T) {
	if !recording || recordingStopped.Load() {
		t.Skip("a process records once")
	}
	recordingLog, recordingMaxLog, recordingMaxPatterns, recordingMaxBytes = filepath.Join(t.TempDir(), "log"), 1<<20, 5, 100
	if err := os.WriteFile(recordingLog, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	defer recordingFile().Close()
	logged := func() string {
		content, err := os.ReadFile(recordingLog)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}

	recordCompile(&Regexp{pattern: strings.Repeat("a", 101)})
	startTimer(&Regexp{pattern: "longest", longest: true}, 0).stop()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 2000 {
				recordCompile(&Regexp{pattern: strconv.Itoa(i)})
				startTimer(&Regexp{pattern: "known", known: true}, 0).stop()
			}
		})
	}
	group.Wait()
	log := logged()
	if strings.Count(log, "pattern ") != 6 || strings.Contains(log, "aaa") || strings.Contains(log, "longest") ||
		!strings.Contains(log, "time 0 false") || strings.Count(log, "\n") > 600 {
		t.Errorf("want 5 unknown patterns, the known one, time past the limits, and few lines; got\n%s", log)
	}

	recordingMaxLog = int64(len(log))
	recordCompile(&Regexp{pattern: "late", known: true})
	if logged() != log {
		t.Error("a full log grew")
	}
}
