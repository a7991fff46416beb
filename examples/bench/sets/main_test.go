package main

import "testing"

func TestEnginesAgree(t *testing.T) {
	for _, w := range workloads(1<<14, 1<<12) {
		if _, err := w.measure(0); err != nil {
			t.Errorf("%s: %v", w.name, err)
		}
	}
}
