package core

import (
	"math"
	"time"

	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const (
	growthOnUse = 1.5
)

func (r *Reader) StrengthOf(m *memory.Memory) (wire.Strength, error) {
	usage, err := r.all.Usage(m.ID)
	strength, stability := retention(r.Number(settings.StrengthDays), usage, m.Version.RecordedAt, r.Clock())
	return wire.Strength{ID: m.ID, Text: memory.OwnersText(m), Strength: strength, StabilityDays: stability, Uses: usage.Uses, Feedback: usage.Feedback, LastUsed: usage.LastUsed, Protected: m.Pinned || m.Core || m.IsSealed() || memory.IsAnothers(m)}, err
}

func retention(firstDays int, usage memory.Usage, changed, now time.Time) (strength, stabilityDays float64) {
	stability := min(float64(firstDays)*math.Pow(growthOnUse, float64(usage.Uses)), settings.MaxStabilityDays)
	stability = min(stability*math.Exp2(float64(usage.Feedback)), settings.MaxStabilityDays)
	days := max(0, min(now.Sub(changed), now.Sub(usage.LastUsed)).Hours()/24)
	return math.Exp(-days / stability), stability
}
