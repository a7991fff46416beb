package calendar

import (
	"bytes"
	"encoding/gob"
	"testing"
	"time"
)

func TestGob(t *testing.T) {
	want, got := [3]Date{{}, Of(2028, 2, 29), Of(9999, 12, 31)}, [3]Date{}
	var stream bytes.Buffer
	if err := gob.NewEncoder(&stream).Encode(want); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&stream).Decode(&got); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestScan(t *testing.T) {
	east := time.FixedZone("", 13*60*60)
	for _, column := range []any{"2026-01-31", []byte("2026-01-31"), time.Date(2026, 1, 31, 0, 0, 0, 0, east)} {
		var d Date
		if err := d.Scan(column); err != nil || d != Of(2026, 1, 31) {
			t.Errorf("%v gives %v, %v", column, d, err)
		}
	}
	for _, column := range []any{nil, int64(20260131), "2026-01-31 09:00:00", time.Date(2026, 1, 31, 0, 0, 0, 1, east), time.Date(10000, 1, 1, 0, 0, 0, 0, east)} {
		var d Date
		if d.Scan(column) == nil {
			t.Errorf("%v gives %v", column, d)
		}
	}
}
