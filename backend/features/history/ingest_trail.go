package history

import (
	"cmp"
	"encoding/json"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/redact"
)

// A trail is what a turn must be screened by, of the turns before it. It is stored, since they may have come in an earlier batch.
type trail struct {
	Secrets redact.Trail `json:"secrets,omitzero"`
	// Asked is the secret that the last message asked for.
	Asked redact.Question `json:"asked,omitzero"`
	Asker memory.Role     `json:"asker,omitempty"`
	// Excluded says that the work on the present request has been in an excluded folder, which its replies then tell of.
	Excluded bool `json:"excluded,omitempty"`

	key    []byte
	stored bool
}

func (th *thread) loadTrail() error {
	t := &th.trail
	t.key = th.Identity("trail", th.conversation.Format, th.conversation.Key)
	copy(t.Secrets.Salt[:], th.Identity("trail salt", string(t.key)))
	state, err := th.Trail(t.key)
	if err != nil || state == "" {
		return err
	}
	t.stored = true
	return json.Unmarshal([]byte(state), t)
}

func (th *thread) saveTrail() error {
	t := &th.trail
	if len(t.Secrets.Prints) == 0 && t.Asked == (redact.Question{}) && !t.Excluded {
		if !t.stored {
			return nil
		}
		return th.PutTrail(t.key, "")
	}
	state, err := json.Marshal(t)
	if err != nil {
		return err
	}
	return th.PutTrail(t.key, string(state))
}

// isExcluded must see every turn, in order.
func (th *thread) isExcluded(turn *memory.Turn) bool {
	if turn.Role == memory.User && turn.Request == "" {
		th.trail.Excluded = false
	}
	if slices.ContainsFunc(turn.Folders, th.excludes) {
		th.trail.Excluded = true
		return true
	}
	return th.trail.Excluded && turn.Role == memory.Assistant
}

// intake returns one that knows the conversation's secrets, and learns more.
func (th *thread) intake() *intake.Intake {
	in := intake.For(th.block)
	in.Trail = &th.trail.Secrets
	return in
}

// passOver learns the secrets of a turn that is not stored here, since the next may repeat them.
func (th *thread) passOver(turn *memory.Turn) { th.intake().Text(turn.Text) }

// screened stores a turn, and keeps the trail. A question is for the other side to answer, so work in between leaves it open.
func (th *thread) screened(turn *memory.Turn) error {
	t := &th.trail
	t.Secrets.Asked = redact.Question{}
	if !turn.Work && turn.Role != t.Asker {
		t.Secrets.Asked = t.Asked
	}
	left := leftOutCount(&th.tally)
	if err := th.turn(turn); err != nil {
		return err
	}
	if leftOutCount(&th.tally) > left && len(turn.Text) <= memory.MaxMessageBytes {
		th.passOver(turn)
	}
	if t.Secrets.Asked = (redact.Question{}); !turn.Work {
		t.Asked, t.Asker = redact.Asks(turn.Text), turn.Role
	}
	return nil
}

// retitle brings a conversation's title up to date. It comes after the turns, whose secrets a title may repeat.
func (th *thread) retitle(t *memory.Transcript) error {
	if err := th.barTitlesAfterPause(t.Turns); err != nil {
		return err
	}
	titled := th.conversation
	titled.Title = th.intake().Label(t.Title)
	if _, err := th.bar.AdmitConversation(&titled); err != nil || titled.Title == "" || titled.Title == th.conversation.Title {
		return err
	}
	if barred, err := th.titleBarred(t.Title); err != nil || barred {
		return err
	}
	if th.conversation.Title = titled.Title; th.stored {
		return th.PutConversation(th.conversation)
	}
	return nil
}

// titleKey names one title of the conversation or, with none, all that are yet to come.
func (th *thread) titleKey(title string) []string {
	return []string{"title", th.conversation.Format, th.conversation.Key, title}
}

// barTitlesAfterPause is needed because a title sums up all that was said, what must not be captured included.
func (th *thread) barTitlesAfterPause(turns []memory.Turn) error {
	paused := func(turn memory.Turn) bool { return th.pauses.Cover(cmp.Or(turn.Time, th.Now())) }
	if len(th.pauses) == 0 || !slices.ContainsFunc(turns, paused) {
		return nil
	}
	return th.barTitle("")
}

// titleBarred remembers a title that is met during a pause: it has no time by which a later reading could tell.
func (th *thread) titleBarred(title string) (bool, error) {
	if th.pauses.Cover(th.Now()) {
		return true, th.barTitle(title)
	}
	for _, barred := range []string{"", title} {
		if reason, err := th.TombstoneOf(th.titleKey(barred)...); err != nil || reason != "" {
			return true, err
		}
	}
	return false, nil
}

func (th *thread) barTitle(title string) error {
	if reason, err := th.TombstoneOf(th.titleKey(title)...); err != nil || reason != "" {
		return err
	}
	return th.PutTombstone(th.Identity(th.titleKey(title)...), schema.WhilePaused)
}
