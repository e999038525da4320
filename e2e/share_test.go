//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"cairn/backend/share/sharetest"
)

// neighbour returns another account, with its own home, vault and service.
func (m *machine) neighbour() *machine {
	home := m.TempDir()
	other := &machine{T: m.T, root: home, binary: binary, home: home, vault: home + "/vault", env: environment(home)}
	m.Cleanup(func() { stopService(other.env) })
	return other.withoutEmbedder()
}

// says runs a command that must succeed, and returns what a person sees of it.
func (m *machine) says(args ...string) string {
	m.Helper()
	got := m.run(args...)
	if got.status != 0 {
		m.Fatalf("cairn %q: %+v", args, got)
	}
	return got.stdout + got.stderr
}

func TestABlockIsSharedThroughAFolder(t *testing.T) {
	ada := newMachine(t).withoutEmbedder()
	ines, laptop, folder := ada.neighbour(), ada.neighbour(), ada.path("Zoë's Dropbox #1")
	ada.json("block", "create", "kiln")
	ada.json("remember", "--block", "kiln", "--visibility", "shared", "The kiln is fired on Fridays")
	ada.json("remember", "--block", "kiln", "My locker word is quillwort")
	ada.json("ingest", "--block", "kiln", ada.write("chat.jsonl", `{"role":"user","content":"Between us, samphire"}`))

	create := []string{"share", "create", "kiln", "--folder", folder, "--name", "Ada"}
	preview := ada.run(create...)
	contains(t, preview.stdout+preview.stderr, "fired on Fridays", "Other members get 1 memory", "1 memory and 1 message", "--yes")
	lacks(t, preview.stdout, "quillwort")
	if _, err := os.Stat(folder); err == nil || preview.status == 0 {
		t.Error("the Block was shared without consent")
	}
	ada.says(append(create, "--yes")...)

	invitation := ada.run("share", "invite", "kiln", "Ines", "--role", "writer").stdout
	email := "\ufeffHello,\r\n> " + invitation[:60] + "\r\n> " + invitation[60:] + "Yours, Ada\r\n"
	equal(t, "the role", ines.jsonFrom(email, "share", "join", "--device", "studio").Get("role").String(), "writer")
	contains(t, laptop.fails("share", "join", invitation).stderr, "used")
	laptop.says("share", "join", ada.run("share", "invite", "kiln", "--own-device").stdout, "--folder", folder)
	equal(t, "a member's memories", ines.memories("--block", "kiln"), []string{"The kiln is fired on Fridays"})
	equal(t, "a member's messages", ines.messages("kiln"), nil)
	equal(t, "an own device's memories", laptop.memories("--block", "kiln"), ada.memories("--block", "kiln"))
	equal(t, "an own device's messages", laptop.messages("kiln"), []string{"Between us, samphire"})

	ines.json("remember", "--block", "kiln", "--visibility", "shared", "--core", "Wear gloves for glazing")
	contains(t, ines.says("share", "sync")+ada.says("share", "sync", "kiln"), "kiln: up to date")
	contains(t, ada.says("recall", "--block", "kiln", "gloves"), "Ines")
	offer := ada.json("share", "offers").Get("offers.0.id").String()
	contains(t, ada.says("share", "accept", offer), "is in core")
	contains(t, ada.says("share", "members", "kiln"), "Ines", "studio", "this device")

	contains(t, ada.says("share", "remove", "kiln", "Ines"), "new key")
	ada.json("remember", "--block", "kiln", "--visibility", "shared", "The new word is toadflax")
	ada.json("share", "sync")
	contains(t, ines.fails("share", "sync").stderr, "not a member")
	lacks(t, ines.says("list", "--block", "kiln"), "toadflax")
	contains(t, ines.says("share", "leave", "kiln"), "no longer shared")

	for name, content := range filesUnder(t, folder) {
		lacks(t, name+string(content), "Fridays", "quillwort", "samphire", "toadflax", "studio")
	}
	for _, m := range []*machine{ada, ines, laptop} {
		m.json("verify")
		m.assertNotOnDisk("AGE-SECRET-KEY", "Fridays")
	}
}

func TestSharingWaitsWhileLockedAndOutlivesANewKey(t *testing.T) {
	ada := newMachine(t).withoutEmbedder()
	laptop := ada.neighbour()
	ada.json("remember", "Written before the lock")
	ada.json("share", "create", "personal", "--folder", ada.path("synced"))
	laptop.json("share", "join", ada.run("share", "invite", "personal", "--own-device").stdout)

	ada.json("lock")
	contains(t, ada.fails("share", "sync").stderr, "locked")
	laptop.json("remember", "Written while it was locked")
	laptop.json("share", "sync")
	ada.json("unlock")
	eventually(t, "it syncs by itself", func() bool { return len(ada.memories()) == 2 })

	files := filesUnder(t, ada.path("synced"))
	ada.json("keys", "rotate")
	ada.json("share", "sync")
	for name := range filesUnder(t, ada.path("synced")) {
		if files[name] == nil && strings.HasSuffix(name, ".segment") {
			t.Errorf("the vault's new key made it publish %s", name)
		}
	}
	ada.json("remember", "Written under the new key")
	ada.json("share", "sync")
	laptop.json("share", "sync")
	equal(t, "the laptop's memories", laptop.memories(), ada.memories())
}

func TestABlockIsSharedThroughAHub(t *testing.T) {
	ada := newMachine(t).withoutEmbedder()
	ines, colleague, hub := ada.neighbour(), ada.neighbour(), sharetest.Postgres(t)
	ada.json("block", "create", "team")
	ada.json("remember", "--block", "team", "--visibility", "org", "Expenses are due on the fifth")
	ada.json("remember", "--block", "team", "--visibility", "shared", "The offsite is in Ghent")
	create := []string{"share", "create", "team", "--hub", hub, "--yes"}
	contains(t, ada.fails(create...).stderr, "CAIRN_HUB_PASSWORD")
	password := "CAIRN_HUB_PASSWORD=" + sharetest.Password
	ada.with(password).json(create...)

	invitation := ada.run("share", "invite", "team", "Ines").stdout
	contains(t, ines.fails("share", "join", invitation).stderr, "--hub")
	ines.with(password).json("share", "join", invitation, "--hub", hub)
	equal(t, "a member's memories", ines.memories("--block", "team"), ada.memories("--block", "team"))

	key := ines.json("share", "hub-key", "team").Get("hub_key").String()
	contains(t, colleague.with(password).says("share", "published", "--hub", hub, "--hub-key", key), "team")
	colleague.with(password).json("share", "follow", "team", "--hub", hub, "--hub-key", key)
	equal(t, "a colleague's memories", colleague.memories("--block", "team"), []string{"Expenses are due on the fifth"})
	lacks(t, ada.says("share", "list", "--json")+ada.says("share", "sync"), sharetest.Password)
	ada.assertNotOnDisk(sharetest.Password)
}
