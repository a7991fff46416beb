package flow

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

// timeCodec stores a time as an instant in UTC, with the offset, zone and location in separate
// members. RFC 3339 alone cannot hold the names, or an offset in seconds. A time in UTC has only
// the instant.
type timeCodec struct{}

func (timeCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	return appendTime(out, *pointerTo[time.Time](v)), nil
}

func appendTime(out []byte, t time.Time) []byte {
	out = appendText(append(out, '{'), "time", formatInstant(t))
	if t.Location() == time.UTC {
		return append(out, '}')
	}
	zone, offset := t.Zone()
	out = strconv.AppendInt(appendKey(out, "offset"), int64(offset), 10)
	if zone != "" {
		out = appendText(out, "zone", strings.ToValidUTF8(zone, "?"))
	}
	// A fixed zone gets no location: one named CET must not be restored as the location CET, which
	// has summer time.
	start, end := t.ZoneBounds()
	if name := t.Location().String(); name != zone || !start.IsZero() || !end.IsZero() {
		out = appendText(out, "location", strings.ToValidUTF8(name, "?"))
	}
	return append(out, '}')
}

func (timeCodec) decode(data jsonValue, v reflect.Value) error {
	var stored struct{ time, offset, zone, location jsonValue }
	data.pick([]string{"time", "offset", "zone", "location"}, &stored.time, &stored.offset, &stored.zone, &stored.location)
	instant, _ := stored.time.text()
	t, ok := parseInstant(instant)
	t = t.UTC()
	if !stored.offset.isMissing() {
		offset, err := strconv.Atoi(wholeDigits(stored.offset))
		zone, _ := stored.zone.text()
		location, _ := stored.location.text()
		t, ok = inZone(t, location, zone, offset), ok && err == nil
	}
	*pointerTo[time.Time](v) = t
	return refuseUnless(ok, data, "a time")
}

// inZone returns t in the stored location, if this machine knows that location and it gives t the
// stored zone and offset. Otherwise it returns t in a fixed zone with that name and offset.
func inZone(t time.Time, location, zone string, offset int) time.Time {
	if place := loadLocation(location); place != nil {
		if z, o := t.In(place).Zone(); z == zone && o == offset {
			return t.In(place)
		}
	}
	return t.In(time.FixedZone(strings.Clone(zone), offset))
}

// locations caches each *time.Location by its name, since loading one reads a file.
var locations sync.Map

func loadLocation(name string) *time.Location {
	if name == "" {
		return nil
	}
	if place, ok := locations.Load(name); ok {
		return place.(*time.Location)
	}
	name = strings.Clone(name)
	place, err := time.LoadLocation(name)
	if err == nil && place != time.Local {
		locations.Store(name, place)
	}
	return place
}

// formatInstant uses RFC 3339 for the years that it covers, and otherwise Unix
// time as "@seconds+nanoseconds".
func formatInstant(t time.Time) string {
	if text, err := t.UTC().MarshalText(); err == nil {
		return string(text)
	}
	return fmt.Sprintf("@%d+%d", t.Unix(), t.Nanosecond())
}

func parseInstant(text string) (time.Time, bool) {
	unix, ok := strings.CutPrefix(text, "@")
	if !ok {
		t, err := time.Parse(time.RFC3339Nano, text)
		return t, err == nil
	}
	whole, part, _ := strings.Cut(unix, "+")
	seconds, errSeconds := strconv.ParseInt(whole, 10, 64)
	nanoseconds, errNanoseconds := strconv.ParseUint(part, 10, 30)
	return time.Unix(seconds, int64(nanoseconds)), errSeconds == nil && errNanoseconds == nil
}
