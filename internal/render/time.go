package render

import "time"

// Ago says roughly how long before now a moment was, as in "3 minutes ago".
func Ago(moment, now time.Time) string {
	age := now.Sub(moment)
	switch {
	case age < 2*time.Second:
		return "just now"
	case age < 2*time.Minute:
		return Count(int(age.Seconds()), "second") + " ago"
	case age < 2*time.Hour:
		return Count(int(age.Minutes()), "minute") + " ago"
	}
	return Count(int(age.Hours()), "hour") + " ago"
}

// Clock returns a moment in local time, with its date unless that is today's.
func Clock(moment, now time.Time) string {
	moment = moment.Local()
	if moment.Format(time.DateOnly) == now.Local().Format(time.DateOnly) {
		return moment.Format("15:04:05.000")
	}
	return moment.Format("Jan 2 15:04:05.000")
}
