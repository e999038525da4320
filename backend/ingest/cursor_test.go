package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"cairn/backend/ingest"
)

// cursorDatabase makes a state.vscdb and keeps it open, as Cursor does, with its rows still in the log.
func cursorDatabase(t testing.TB, path string) *sqlite3.Conn {
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	conn, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) })
	must(t, conn.Exec(`PRAGMA journal_mode=WAL;
		CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
		CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
		INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'token')`))
	return conn
}

func putRow(t testing.TB, conn *sqlite3.Conn, table, key string, value any) {
	must(t, conn.Exec(fmt.Sprintf("INSERT INTO %s VALUES (%s, %s)", table, sqlite3.Quote(key), sqlite3.Quote(value))))
}

func putSplitChat(t testing.TB, conn *sqlite3.Conn, id string) {
	putRow(t, conn, "cursorDiskKV", "composerData:"+id,
		`{"name":"Shelf","createdAt":1772467501000,"text":"unsent","fullConversationHeadersOnly":
		[{"bubbleId":"z","type":1},{"bubbleId":"y"},{"bubbleId":"tool"},{"bubbleId":"null"},{"bubbleId":"missing"},{"bubbleId":"x"}]}`)
	for bubble, value := range map[string]any{
		"z": `{"text":"","richText":"{\"root\":{\"children\":[{\"type\":\"paragraph\",\"children\":[{\"text\":\"sand ` +
			`\"},{\"text\":\"it\"}]}]}}"}`,
		"y":    []byte(`{"type":2,"text":"Starting."}`),
		"tool": `{"type":2,"toolFormerData":{"result":"dust"}}`, "null": nil,
		"x": `{"type":2,"text":"Sanded."}`, "abandoned": `{"type":1,"text":"paint it"}`,
	} {
		putRow(t, conn, "cursorDiskKV", "bubbleId:"+id+":"+bubble, value)
	}
}

var sanded = []string{"user: sand it", "assistant: Starting.\n\nSanded."}

func TestCursorGenerationsWhileCursorWrites(t *testing.T) {
	user := filepath.Join(t.TempDir(), "Zoë #1 100%", "User")
	write(t, user, "workspaceStorage/w1/workspace.json", `{"folder":"file:///code/my%20kiln"}`)
	workspace := cursorDatabase(t, filepath.Join(user, "workspaceStorage/w1/state.vscdb"))
	putRow(t, workspace, "ItemTable", "workbench.panel.aichat.view.aichat.chatdata",
		`{"tabs":[{"tabId":"tab","bubbles":[{"type":"user","text":"from a tab"},{"type":"ai","rawText":"Seen."}]}]}`)
	putRow(t, workspace, "ItemTable", "aiService.prompts", `[{"text":"from a tab"}]`)
	putRow(t, workspace, "ItemTable", "composer.composerData",
		`{"allComposers":[{"composerId":"early","conversation":[{"type":1,"text":"earliest"}]},{"composerId":"inline"}]}`)
	global := cursorDatabase(t, filepath.Join(user, "globalStorage/state.vscdb"))
	putRow(t, global, "cursorDiskKV", "composerData:inline", `{"conversation":[{"type":1,"bubbleId":"a","text":"inline"}]}`)
	putSplitChat(t, global, "split")
	putSplitChat(t, global, "sub")
	must(t, global.Exec(`CREATE TABLE composerHeaders (composerId, workspaceId, isSubagent, value);
		INSERT INTO composerHeaders VALUES ('split', 'w1', 0, NULL), ('sub', 'w1', 1, NULL); BEGIN IMMEDIATE`))
	putRow(t, global, "cursorDiskKV", "bubbleId:split:missing", `{"type":1,"text":"late"}`)

	s := read(t, user)
	s.wantSaid(t, "user: inline", sanded[0], sanded[1], "user: from a tab", "assistant: Seen.", "user: earliest")
	for _, chat := range s.chats {
		if chat.Folder != "/code/my kiln" {
			t.Errorf("%s: got folder %q", chat.Key, chat.Folder)
		}
	}
	if s.read(t, user); s.report.Unchanged != 2 {
		t.Errorf("unchanged: got %+v", s.report)
	}
	must(t, global.Exec("COMMIT"))
	if s.read(t, user); !slices.Contains(s.said(), "user: late") || s.given != 4 {
		t.Errorf("after a change in the log alone: got %d turns, %q", s.given, s.said())
	}
}

func TestCursorDatabaseFromAStream(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.vscdb")
	conn := cursorDatabase(t, path)
	putSplitChat(t, conn, "split")
	must(t, conn.Exec("PRAGMA wal_checkpoint(TRUNCATE)"))
	content, err := os.ReadFile(path)
	must(t, err)
	s := new(store)
	must(t, s.run(t.Context(), ingest.Options{Stdin: strings.NewReader(string(content))}, "-"))
	s.wantSaid(t, sanded...)
}

func TestCursorPromptsAreTheLastResort(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.vscdb")
	putRow(t, cursorDatabase(t, path), "ItemTable", "aiService.prompts", `[{"text":"one"},{"text":"two"}]`)
	read(t, path).wantSaid(t, "user: one", "user: two")
}

func TestCursorDatabaseComesBeforeItsTranscripts(t *testing.T) {
	home := t.TempDir()
	putSplitChat(t, cursorDatabase(t, filepath.Join(home, ".config/Cursor/User/globalStorage/state.vscdb")), "both")
	twin := write(t, home, ".cursor/projects/p/agent-transcripts/both/both.jsonl", fixture(t, "cursor-agent.jsonl"))
	write(t, home, ".cursor/projects/p/agent-transcripts/alone.txt", fixture(t, "cursor-agent.txt"))
	inputs := ingest.Discover(ingest.Env{GOOS: "linux", Home: home})[0].Inputs()
	if slices.Contains(inputs, twin) {
		t.Errorf("got inputs %q", inputs)
	}
	read(t, append(inputs, twin)...).wantSaid(t, slices.Concat(sanded, shelfText)...)
}
