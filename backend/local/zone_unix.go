//go:build !windows

package local

import "time"

func systemZone() *time.Location { return zoneFile("/etc/localtime") }
