package service

import (
	"cmp"
	"context"
	"encoding/hex"
	"strconv"
	"time"

	"cairn/backend/memory"
)

// A SaveConversationRequest offers messages to keep.
type SaveConversationRequest struct {
	Block string `json:"block,omitempty"`
	// Conversation is the caller's own name for it, to add to it later.
	Conversation string       `json:"conversation,omitempty"`
	Title        string       `json:"title,omitempty"`
	Messages     []NewMessage `json:"messages"`
}

// A NewMessage is one turn to save.
type NewMessage struct {
	Role    memory.Role `json:"role,omitempty"`
	Speaker string      `json:"speaker,omitempty"`
	Text    string      `json:"text"`
	Time    time.Time   `json:"time,omitzero" required:"false"`
}

// Saved is the result of SaveConversation.
type Saved struct {
	Tally
	Block        string `json:"block"`
	Conversation string `json:"conversation"`
}

// SaveConversation stores messages. Sending some of them again adds nothing twice.
func (s *Service) SaveConversation(ctx context.Context, caller Caller, req SaveConversationRequest) (Saved, error) {
	v, err := s.admit(ctx, caller)
	if err != nil {
		return Saved{}, err
	}
	block, err := v.block(req.Block, memory.Write)
	if err != nil {
		return Saved{}, err
	}
	if v.enabled(pausedSetting) {
		return Saved{}, memory.Errorf(memory.Denied, "Nothing was saved: the user has paused capture.").
			WithHint("They can turn it back on with `cairn capture resume`.")
	}
	transcript, err := s.transcriptOf(v.caller, req)
	if err != nil {
		return Saved{}, err
	}
	run := s.beginIngest(caller, IngestOptions{Block: string(block.ID), Label: "saved by " + string(v.caller.actor()), Automatic: true})
	err = run.Put(ctx, memory.Batch{Transcripts: []memory.Transcript{transcript}})
	saved := Saved{Tally: run.End(), Block: block.Name, Conversation: secretsOnly().label(transcript.Key)}
	if !caller.IsOwner() {
		saved.Ingest = ""
	}
	return saved, err
}

func (s *Service) transcriptOf(caller Caller, req SaveConversationRequest) (memory.Transcript, error) {
	t := memory.Transcript{Format: string(caller.actor()), Key: req.Conversation, Title: req.Title}
	if len(req.Messages) == 0 {
		return t, memory.Errorf(memory.Invalid, "There are no messages to save.").WithHint("Give at least one, with its role and text.")
	}
	if t.Key == "" {
		// The opening exchange names the conversation, so that saving it again once it has grown adds only the rest.
		opening := s.identity("opening", req.Messages[0].Text, req.Messages[min(1, len(req.Messages)-1)].Text)
		t.Key = hex.EncodeToString(opening[:6])
	}
	repeats := map[string]int{}
	for _, m := range req.Messages {
		role := cmp.Or(memory.Role(memory.NameKey(string(m.Role))), memory.User)
		if err := oneOf("role", role, memory.User, memory.Assistant); err != nil {
			return t, err
		}
		if len(m.Text) > memory.MaxMessageBytes {
			return t, tooLarge("A message", len(m.Text), memory.MaxMessageBytes).WithHint("Split it.")
		}
		said := hex.EncodeToString(s.identity(t.Key, string(role), m.Text))
		repeats[said]++
		t.Turns = append(t.Turns, memory.Turn{
			Key: said + "/" + strconv.Itoa(repeats[said]), Role: role, Speaker: m.Speaker, Text: m.Text, Time: cmp.Or(m.Time, s.opts.Clock()),
		})
	}
	return t, nil
}
