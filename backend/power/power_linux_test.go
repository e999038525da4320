package power

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestOnlyTheComputersOwnBatteryCounts(t *testing.T) {
	for status, want := range map[string]bool{"Discharging\n": true, "Charging\n": false, "Full\n": false} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{
			"BAT0/type": {Data: []byte("Battery\n")}, "BAT0/status": {Data: []byte(status)},
			"mouse/type": {Data: []byte("Battery\n")}, "mouse/status": {Data: []byte("Discharging\n")}, "mouse/scope": {Data: []byte("Device\n")},
		}); err != nil {
			t.Fatal(err)
		}
		if got := discharging(dir); got != want {
			t.Errorf("%q gave %v", status, got)
		}
	}
}
