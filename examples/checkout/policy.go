package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// policyFile is a Policy that follows the edits to its file.
type policyFile struct {
	path   string
	seen   []byte // the content last read, good or bad
	policy *Policy
}

// reload reads the file again, and reports whether that gave a new policy. After an error the
// last good one stays. A server would do this on a timer and keep the policy in an atomic.Pointer.
func (f *policyFile) reload() (changed bool, err error) {
	content, err := os.ReadFile(f.path)
	if err != nil || f.seen != nil && bytes.Equal(content, f.seen) {
		return false, err
	}
	f.seen = content
	policy := new(Policy)
	if err := decode(content, policy); err != nil {
		return false, fmt.Errorf("%s: %w", f.path, err)
	}
	f.policy = policy
	return true, nil
}

// decode reads one JSON value. It refuses unknown fields, since a misspelt one would count as zero.
func decode[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if decoder.More() {
		return errors.New("more than one JSON value")
	}
	return nil
}
