package login

import (
	"testing"

	"golang.org/x/sys/windows/registry"
)

func TestEntryFollowsTheSwitchAndTaskManager(t *testing.T) {
	valueName = "Cairn test"
	entry := Entry{`C:\Zoë Test #1\cairn-desktop.exe`, "--home", `C:\my vault\`}
	t.Cleanup(func() { _ = entry.Set(false) })
	for _, on := range []bool{false, true, false, true} {
		if err := entry.Set(on); err != nil || entry.Enabled() != on {
			t.Fatalf("after Set(%t): enabled is %t (%v)", on, entry.Enabled(), err)
		}
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, approvalKey, registry.SET_VALUE)
	if err != nil {
		t.Fatal(err)
	}
	defer key.Close()
	if err := key.SetBinaryValue(valueName, []byte{3, 0, 0, 0}); err != nil || entry.Enabled() {
		t.Errorf("an entry that Task Manager switched off counts (%v)", err)
	}
	if err := entry.Set(true); err != nil || !entry.Enabled() {
		t.Errorf("it cannot be switched on again (%v)", err)
	}
}
