package main

import (
	"io"
	"testing"
)

func TestBothWaysAgree(t *testing.T) {
	if err := report(io.Discard, 1<<9, 1); err != nil {
		t.Error(err)
	}
}
