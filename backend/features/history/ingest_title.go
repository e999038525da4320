package history

import (
	"cmp"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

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
