package dates

import "time"

func Known(zone string) bool {
	_, err := Day(time.Unix(0, 0), zone)
	return err == nil
}
