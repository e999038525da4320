package local

import (
	"time"

	"golang.org/x/sys/windows"
)

// systemZone has only the present offset of a zone that was chosen after the start, since Windows has no zone files.
func systemZone() *time.Location {
	const inDaylightTime = 2
	var info windows.Timezoneinformation
	season, err := windows.GetTimeZoneInformation(&info)
	if err != nil {
		return time.Local
	}
	bias := info.Bias + info.StandardBias
	if season == inDaylightTime {
		bias = info.Bias + info.DaylightBias
	}
	offset := -int(bias) * 60
	if _, known := time.Now().Zone(); known == offset {
		return time.Local
	}
	return time.FixedZone("Local", offset)
}
