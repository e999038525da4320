package cli

import (
	"strings"
	"testing"

	"cairn/backend/wire"
)

func TestTheChatOfferStatesItsCosts(t *testing.T) {
	text := describeChatOffer(wire.ChatOffer{
		Model:         wire.ModelInfo{Name: "big", DownloadBytes: 6.2e9, DiskBytes: 1.8e9, MemoryBytes: 3e9},
		Conversations: 240, Days: 90, SecondsEach: 45, SecondsFirst: 3600, MachineMemoryBytes: 4e9, TooLittleMemory: true,
	})
	for _, want := range []string{"download of 6.2 GB", "1.8 GB on disk", "240 conversations of the last 90 days", "about 4 hours", "has 4.0 GB"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}
