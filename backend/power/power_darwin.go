package power

import (
	"bytes"
	"os/exec"
)

// OnBattery is false where it cannot be told.
func OnBattery() bool {
	state, _ := exec.Command("/usr/bin/pmset", "-g", "batt").Output()
	return bytes.Contains(state, []byte("'Battery Power'"))
}
