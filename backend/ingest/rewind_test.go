package ingest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// rollout writes "meta ID", "turn ID", "back N" or a prompt for each entry, all at one time.
func rollout(at string, entries ...string) (lines string) {
	for _, entry := range entries {
		kind, payload := "event_msg", fmt.Sprintf(`"type":"user_message","message":%q`, entry)
		switch word, rest, _ := strings.Cut(entry, " "); word {
		case "meta":
			kind, payload = "session_meta", fmt.Sprintf(`"id":%q,"timestamp":"2026-03-0%sT10:00:00Z"`, rest, rest)
		case "turn":
			payload = fmt.Sprintf(`"type":"task_started","turn_id":%q`, rest)
		case "back":
			payload = `"type":"thread_rolled_back","num_turns":` + rest
		}
		lines += fmt.Sprintf(`{"timestamp":"2026-03-0%sZ","type":%q,"payload":{%s}}`+"\n", at, kind, payload)
	}
	return lines
}

func turnBegunOn(day int) string {
	ms := time.Date(2026, 3, day, 10, 0, 0, 0, time.UTC).UnixMilli()
	return fmt.Sprintf("turn %08x-%04x-7000-8000-000000000000", ms>>16, ms&0xffff)
}

func TestACodexForksCopyIsItsParents(t *testing.T) {
	parent := rollout("1T10:00:00", "meta 1", "one") + rollout("1T10:01:00", "oops") + rollout("1T10:02:00", "back 1", "two")
	history := []string{"meta 1", "one", "oops", "back 1", "two"}
	fork := rollout("4T10:00:00", "meta 4") + rollout("4T10:00:00", history...) + rollout("4T10:01:00", "three")
	const kept = "1 1 user: one|1 1 user (rewound): oops|1 1 user: two|"
	for name, c := range map[string]struct {
		files []string
		// want has each turn's conversation and day.
		want string
	}{
		"after the parent":  {[]string{parent, fork}, kept + "4 4 user: three"},
		"before the parent": {[]string{fork, parent}, kept + "4 4 user: three"},
		"parent gone":       {[]string{fork}, "1 1 user: one|1 1 user (rewound): oops|4 4 user: three"},
		"rolled back past its start": {
			[]string{parent, fork + rollout("4T10:02:00", "back 2")}, kept + "4 4 user (rewound): three",
		},
		"fork of a fork": {
			[]string{parent, fork, rollout("6T10:00:00", "meta 6", "meta 4") +
				rollout("6T10:00:00", append(history, "three")...) + rollout("6T10:01:00", "four")},
			kept + "4 4 user: three|6 6 user: four",
		},
		"turn ids give the dates and the end": {
			[]string{rollout("4T10:00:00", "meta 4", "meta 1", turnBegunOn(2), "one", turnBegunOn(4), "two")}, "1 2 user: one|4 4 user: two",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := new(store)
			for _, content := range c.files {
				s.read(t, file(t, "rollout.jsonl", content))
			}
			var got []string
			for _, chat := range s.chats {
				for _, turn := range chat.Turns {
					got = append(got, fmt.Sprint(chat.Key, " ", turn.Time.Day(), " ", s.said()[len(got)]))
				}
			}
			if strings.Join(got, "|") != c.want {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestGoingBackToAClineCheckpoint(t *testing.T) {
	say := func(ms int, kind, text string) string {
		return fmt.Sprintf(`{"ts":%d,"type":"say","say":%q,"text":%q}`, 1772467501000+ms, kind, text)
	}
	dir, s, start := t.TempDir(), new(store), say(0, "task", "fire it")+","+say(1, "text", "Fired.")
	for _, rest := range []string{
		"," + say(2, "user_feedback", "paint it") + "," + say(3, "text", "Painted."),
		"", "," + say(4, "user_feedback", "wax it"),
	} {
		s.read(t, write(t, dir, "ui_messages.json", "["+start+rest+"]"))
	}
	s.wantSaid(t, fireIt, fired, "user (rewound): paint it", "assistant (rewound): Painted.", "user: wax it")
}

func TestAnEditInAClaudeAIExport(t *testing.T) {
	export := func(messages ...string) string {
		for i, message := range messages {
			parts := strings.Fields(message)
			messages[i] = fmt.Sprintf(`{"uuid":%q,"text":%[1]q,"sender":%q,"parent_message_uuid":%q,"created_at":"2026-03-02T16:05:0%dZ"}`,
				parts[0], parts[1], parts[2], i)
		}
		return file(t, "conversations.json", `[{"uuid":"c","chat_messages":[`+strings.Join(messages, ",")+`]}]`)
	}
	edited := export("daughter human root", "ok assistant daughter", "niece human root")
	read(t, edited).wantSaid(t, "user: niece")
	read(t, export("daughter human root", "ok assistant daughter"), edited).wantSaid(t,
		"user (rewound): daughter", "assistant (rewound): ok", "user: niece")
	read(t, export("hi human root", "ok assistant root", "bye human root")).wantSaid(t, "user: hi", "assistant: ok", "user: bye")
}
