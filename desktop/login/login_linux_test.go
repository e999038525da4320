package login

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"
)

var awkward = Entry{"/opt/my apps/cairn-desktop", "--home", `/home/Zoë Test #1 100%/$a "b" \c <d>&`}

func TestEntryIsAddedAndRemoved(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, on := range []bool{false, true, true, false} {
		if err := awkward.Set(on); err != nil || awkward.Enabled() != on {
			t.Fatalf("after Set(%t): enabled is %t (%v)", on, awkward.Enabled(), err)
		}
	}
}

func TestEntryThatWillNotOpenThisVaultIsOff(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if err := awkward.Set(true); err != nil {
		t.Fatal(err)
	}
	if (Entry{awkward[0], "--home", "/another"}).Enabled() {
		t.Error("another vault's entry counts")
	}
	path, content, _ := awkward.file()
	if err := os.WriteFile(path, []byte(content+"Hidden=true"), 0o644); err != nil || awkward.Enabled() {
		t.Errorf("an entry that the desktop switched off counts (%v)", err)
	}
}

func TestAwkwardPathsStayWhole(t *testing.T) {
	const want = `Exec="/opt/my apps/cairn-desktop" "--home" "/home/Zoë Test #1 100%%/\\$a \\"b\\" \\\\c <d>&"`
	if got := awkward.execLine(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(awkward.launchAgent()), &agent); err != nil || !slices.Equal(agent.Arguments, awkward) {
		t.Errorf("the launch agent runs %q (%v)", agent.Arguments, err)
	}
}

func TestDesktopCanFindTheProgram(t *testing.T) {
	got := Entry{"/home/100%/cairn-desktop"}.desktopEntry()
	if want := "\nTryExec=/home/100%/cairn-desktop\nExec=/usr/bin/env \"/home/100%%/cairn-desktop\"\n"; !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
