package english

import (
	"testing"
	"time"

	"memplay/memory/memtest/verify"
)

func TestWithDates(t *testing.T) {
	friday := time.Date(2025, time.January, 31, 12, 0, 0, 0, time.UTC)
	for phrase, want := range map[string]string{
		"next Friday": "7 Feb 2025", "this friday": "31 Jan 2025", "last fri": "24 Jan 2025", "next monday": "3 Feb 2025", "tmrw": "1 Feb 2025",
		"the day before yesterday": "29 Jan 2025", "in 3 days": "3 Feb 2025", "two weeks ago": "around 17 Jan 2025", "next month": "Feb 2025",
		"a year ago": "2024",
	} {
		verify.Equal(t, WithDates("It is "+phrase+".", friday), "It is "+phrase+". ["+phrase+": "+want+"]")
	}
	verify.Equal(t, WithDates("See you tomorrow", time.Time{}), "See you tomorrow")
}
