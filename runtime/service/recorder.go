package service

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/rulegen/rulegen/runtime/record"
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

// add records facts, which are valid JSON, for rule. A failure does not fail the request,
// and only the first is logged, because a full disk would give one for every request.
func (r *recorder) add(rule *endpoint, facts record.JSON) {
	// "rulegen run" takes an array for several inputs unless the parameter is a list, so such an array goes into another.
	if facts.Kind() == record.Array && !isList(rule.reader.Params[0].Type) {
		facts = slices.Concat(record.JSON("["), facts, record.JSON("]"))
	}
	var line bytes.Buffer
	_ = json.Compact(&line, facts) // cannot fail for valid JSON
	line.WriteByte('\n')
	_, err := r.files[rule.Name].Write(line.Bytes())
	if err != nil && !r.failed.Swap(true) {
		r.logger.Error("some requests are not recorded", "error", err)
	}
}

// isList reports whether t is a slice or an array, or points to one.
func isList(t reflect.Type) bool {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Slice || t.Kind() == reflect.Array
}
