package history

import (
	"cmp"
	"context"
	"encoding/hex"
	"strconv"

	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// SaveConversation stores messages. Sending some of them again adds nothing twice.
func (s *Service) SaveConversation(ctx context.Context, caller wire.Caller, req wire.SaveConversationRequest) (wire.Saved, error) {
	v, err := s.Admit(ctx, caller)
	if err != nil {
		return wire.Saved{}, err
	}
	block, err := v.Block(req.Block, memory.Write)
	if err != nil {
		return wire.Saved{}, err
	}
	if v.Enabled(settings.CapturePaused) {
		return wire.Saved{}, memory.Errorf(memory.Denied, "Nothing was saved: the user has paused capture.").
			WithHint("They can turn it back on with `cairn capture resume`.")
	}
	transcript, err := s.transcriptOf(v.Caller, req)
	if err != nil {
		return wire.Saved{}, err
	}
	run := s.beginIngest(caller, wire.IngestOptions{Block: string(block.ID), Label: "saved by " + string(v.Caller.Actor()), Automatic: true})
	err = run.Put(ctx, memory.Batch{Transcripts: []memory.Transcript{transcript}})
	saved := wire.Saved{Tally: run.End(), Block: block.Name, Conversation: intake.SecretsOnly().Label(transcript.Key)}
	if !caller.IsOwner() {
		saved.Ingest = ""
	}
	return saved, err
}

func (s *Service) transcriptOf(caller wire.Caller, req wire.SaveConversationRequest) (memory.Transcript, error) {
	t := memory.Transcript{Format: string(caller.Actor()), Key: req.Conversation, Title: req.Title}
	if len(req.Messages) == 0 {
		return t, memory.Errorf(memory.Invalid, "There are no messages to save.").WithHint("Give at least one, with its role and text.")
	}
	if t.Key == "" {
		// The opening exchange names the conversation, so that saving it again once it has grown adds only the rest.
		opening := s.Identity("opening", req.Messages[0].Text, req.Messages[min(1, len(req.Messages)-1)].Text)
		t.Key = hex.EncodeToString(opening[:6])
	}
	repeats := map[string]int{}
	for _, m := range req.Messages {
		role := cmp.Or(memory.Role(memory.NameKey(string(m.Role))), memory.User)
		if err := wire.OneOf("role", role, memory.User, memory.Assistant); err != nil {
			return t, err
		}
		if len(m.Text) > memory.MaxMessageBytes {
			return t, wire.TooLarge("A message", len(m.Text), memory.MaxMessageBytes).WithHint("Split it.")
		}
		said := hex.EncodeToString(s.Identity(t.Key, string(role), m.Text))
		repeats[said]++
		t.Turns = append(t.Turns, memory.Turn{
			Key: said + "/" + strconv.Itoa(repeats[said]), Role: role, Speaker: m.Speaker, Text: m.Text, Time: cmp.Or(m.Time, s.Clock()),
		})
	}
	return t, nil
}
