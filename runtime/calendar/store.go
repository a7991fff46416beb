package calendar

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"time"
)

// GobEncode writes d for encoding/gob, as String does.
func (d Date) GobEncode() ([]byte, error) { return d.MarshalText() }

// GobDecode reads what [Date.GobEncode] wrote.
func (d *Date) GobDecode(data []byte) error { return d.UnmarshalText(data) }

// Value gives d to database/sql as text, such as "2026-01-31". A driver could move a time.Time to another
// zone, and so to another day.
func (d Date) Value() (driver.Value, error) { return d.String(), nil }

// Scan reads a column for database/sql: text such as "2026-01-31", or a time at midnight in its own zone,
// which is how drivers give a date. It refuses NULL, and any other time, since its day depends on the zone.
func (d *Date) Scan(column any) error {
	switch column := column.(type) {
	case string, []byte:
		return d.UnmarshalText(fmt.Appendf(nil, "%s", column))
	case time.Time:
		if hour, minute, second := column.Clock(); hour+minute+second+column.Nanosecond() != 0 {
			return fmt.Errorf("%v has a time of day, so it is not read as a date; use a column of type date", column)
		}
		return d.UnmarshalText([]byte(column.Format(time.DateOnly)))
	case nil:
		return errors.New("NULL is not a date; scan into a *calendar.Date or a sql.Null[calendar.Date]")
	}
	return fmt.Errorf("a column of Go type %T is not read as a date; use a column of type date", column)
}
