package core_test

import (
	"testing"

	"cairn/backend/app/apptest"
	"cairn/backend/core/coretest"
	"cairn/backend/wire"
)

func TestARevisionNamesTheWidestChangeSinceTheOneSeen(t *testing.T) {
	r := apptest.New(t)
	since := func(seen int64) wire.Revision {
		return coretest.Must(r.Changes(t.Context(), wire.Owner(), wire.ChangesRequest{After: seen}))(t)
	}
	topicOf := func(change func()) wire.ChangeTopic {
		r.CaughtUp()
		seen := since(0).Revision
		change()
		r.AnnounceProgress() // a narrower change must not hide the one before it
		return since(seen).Only
	}
	tests := []struct {
		name   string
		change func()
		want   wire.ChangeTopic
	}{
		{"progress", func() {}, wire.OnlyProgress},
		{"a memory", func() { r.Add("personal", "Rent is 900") }, wire.OnlyContent},
		{"a setting", func() { r.Configure("", "budget", "900") }, ""},
		{"a setting, then a memory", func() { r.Configure("", "budget", "700"); r.Add("personal", "I live in Ghent") }, ""},
		{"news with no topic", func() { r.AnnounceChange() }, ""},
		{"a restart", r.Restart, ""},
	}
	for _, test := range tests {
		got := topicOf(test.change)
		// A worker that has just started may have news of its own, which can only widen the answer.
		for tries := 0; got == "" && test.want != "" && tries < 5; tries++ {
			got = topicOf(test.change)
		}
		if got != test.want {
			t.Errorf("after %s: only %q, want %q", test.name, got, test.want)
		}
	}
	for _, unknown := range []int64{0, since(0).Revision + 1000} {
		if got := since(unknown).Only; got != "" {
			t.Errorf("after the unknown revision %d: only %q, want everything", unknown, got)
		}
	}
}
