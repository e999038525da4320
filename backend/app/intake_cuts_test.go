package app

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestAStatementIsRefusedRatherThanCut(t *testing.T) {
	r := newRig(t)
	refused(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Text: "Our linter wants <private> on helpers, and I cycle to work"}))(t, memory.Invalid)

	var tags []string
	for i := range memory.MaxTags + 1 {
		tags = append(tags, strconv.Itoa(i))
	}
	r.store(wire.Owner(), wire.RememberRequest{Text: "The kiln is new", Tags: tags[1:]})
	refused(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Text: "The kiln is new", Tags: tags[:1]}))(t, memory.TooLarge)
	equal(t, r.listed("personal"), "The kiln is new")
}

func TestAnyDateThatIsAcceptedCanBeListed(t *testing.T) {
	r := newRig(t)
	first, last := time.Date(0, 1, 1, 0, 0, 0, 0, time.FixedZone("", 9*3600)), time.Date(9999, 12, 31, 23, 0, 0, 0, time.FixedZone("", -5*3600))
	id := r.store(wire.Owner(), wire.RememberRequest{Text: "The licence holds", ValidFrom: first, ExpiresAt: last}).ID
	// As release 0.1.0 stored it. The rig verifies the log at the end.
	check(t, r.Write(r.ctx, wire.Owner(), func(e *core.Writer) error {
		return e.WithMemory(id, func(m *memory.Memory) error {
			m.ValidFrom, m.ExpiresAt = first, last
			return e.Save(m, memory.Edited, "")
		})
	}))
	r.restart()
	listed := string(must(json.Marshal(r.get(id)))(t))
	if !strings.Contains(listed, `"valid_from":"0000-01-01T00:00:00Z"`) || !strings.Contains(listed, `"expires_at":"9999-12-31T23:59:59.999Z"`) {
		t.Error(listed)
	}
}
