package service

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
)

// A recorder appends the facts of each request to a file for its rule, a line each, which is input for "rulegen diff" and "rulegen run".
type recorder struct {
	files  map[string]*os.File // by the name of the rule
	logger *slog.Logger
	failed atomic.Bool // a write has failed, and that has been logged
}

// newRecorder opens the file Name.jsonl in folder for each of rules. Only their owner can read new files, since they hold facts.
func newRecorder(folder string, rules []Rule, logger *slog.Logger) (*recorder, error) {
	r := &recorder{files: map[string]*os.File{}, logger: logger}
	err := os.MkdirAll(folder, 0o700)
	for i := 0; i < len(rules) && err == nil; i++ {
		r.files[rules[i].Name], err = os.OpenFile(filepath.Join(folder, rules[i].Name+".jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	}
	return r, err
}

// add records facts, which are valid JSON, for the named rule. A failure does not fail the request,
// and only the first is logged, because a full disk would give one for every request.
func (r *recorder) add(rule string, facts []byte) {
	var line bytes.Buffer
	_ = json.Compact(&line, facts) // cannot fail for valid JSON
	line.WriteByte('\n')
	_, err := r.files[rule].Write(line.Bytes())
	if err != nil && !r.failed.Swap(true) {
		r.logger.Error("some requests are not recorded", "error", err)
	}
}
