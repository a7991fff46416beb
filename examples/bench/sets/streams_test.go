package main

import "testing"

func TestStreamsAgree(t *testing.T) {
	for _, w := range streamWorkloads(1<<17, 1<<11) {
		if _, err := w.measureStream(0); err != nil {
			t.Errorf("%s: %v", w.name, err)
		}
	}
}
