package browse

import (
	"testing"
	"time"

	"cairn/backend/core/coretest"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

func TestWhatWasLearntInOneDayStartsWithItsLatestDate(t *testing.T) {
	now := time.Now()
	learnt := func(ago time.Duration) *schema.Card {
		return &schema.Card{ID: memory.FirstIDAt(now.Add(-ago)) + "-7000-8000-000000000000"}
	}
	lastWeek, yesterday, readFirst, readLast := learnt(170*time.Hour), learnt(30*time.Hour), learnt(time.Hour), learnt(time.Minute)
	coretest.Equal(t, lastLearnt([]*schema.Card{lastWeek, readFirst, yesterday, readLast}), readFirst, readLast, yesterday, lastWeek)
}
