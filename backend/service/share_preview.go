package service

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// A SharePreviewRequest asks what the members of the target Block get, or would if it were shared.
type SharePreviewRequest struct {
	Target
	// Member narrows it to what one person gets, and All shows it as CreateShareRequest.All would leave it.
	Member string `query:"member"`
	All    bool   `query:"all"`
	// Limit bounds the list, and not the counts.
	Limit int `query:"limit"`
}

// A PreviewedMemory is a memory as other members get it.
type PreviewedMemory struct {
	ID         memory.ID         `json:"id"`
	Text       string            `json:"text"`
	State      memory.State      `json:"state"`
	Author     string            `json:"author,omitempty"`
	Visibility memory.Visibility `json:"visibility"`
	Audience   []string          `json:"audience,omitempty"`
	Tags       []string          `json:"tags,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Scope      memory.Scope      `json:"scope,omitzero"`
	// Earlier are the other wordings that go with it.
	Earlier []string `json:"earlier,omitempty"`
}

// SharePreview is the result of PreviewShare.
type SharePreview struct {
	Block    string            `json:"block"`
	Memories []PreviewedMemory `json:"memories"`
	// Shared counts the memories that go, and Org those of them that also go to everyone on a hub.
	Shared int `json:"shared"`
	Org    int `json:"org"`
	// Withheld and Messages count what only the user's own devices get.
	Withheld int `json:"withheld"`
	Messages int `json:"messages"`
}

// PreviewShare shows what other members get of a Block, by the rules that a sync follows.
func (s *Service) PreviewShare(ctx context.Context, caller Caller, req SharePreviewRequest) (SharePreview, error) {
	preview := SharePreview{Memories: []PreviewedMemory{}}
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		block, err := v.required(req.Ref, memory.Read)
		if err := firstError(err, checkLimit(req.Limit)); err != nil {
			return err
		}
		stored, storedErr := v.ShareOf(block.ID)
		stored = cmp.Or(stored, &schema.Share{Block: block.ID, Name: string(memory.OwnerActor)})
		counts, countsErr := v.Counts(block.ID)
		preview.Block, preview.Messages = block.Name, counts.Messages
		return firstError(storedErr, countsErr, v.EachMemory(schema.MemoryFilter{Block: block.ID}, func(m memory.Memory) error {
			going := []*memory.Memory{&m}
			if req.All && widens(&m) {
				m.Visibility = memory.Shared
			} else if t, err := loadStrand(v, stored, m.ID); err != nil {
				return err
			} else {
				going = req.forMember(t)
			}
			preview.add(&m, going, req.Limit)
			return nil
		}))
	})
	return preview, err
}

func (r *SharePreviewRequest) forMember(t *strand) []*memory.Memory {
	return slices.DeleteFunc(t.travelling(), func(v *memory.Memory) bool {
		audience := t.reach(v).Audience
		return r.Member != "" && len(audience) > 0 && !slices.Contains(audience, memory.NameKey(r.Member)) && !share.SameName(r.Member, t.owner)
	})
}

func (p *SharePreview) add(head *memory.Memory, going []*memory.Memory, limit int) {
	if len(going) == 0 {
		p.Withheld++
		return
	}
	m := share.ForOthers(going[len(going)-1])
	if p.Shared++; m.Visibility.Wider(memory.Shared) {
		p.Org++
	}
	if limit > 0 && len(p.Memories) >= limit {
		return
	}
	shown := PreviewedMemory{m.ID, m.Text, m.State, head.Author(), m.Visibility, m.Audience, m.Tags, m.Metadata, m.Scope, nil}
	for _, v := range going {
		if v.Text != m.Text && !slices.Contains(shown.Earlier, v.Text) {
			shown.Earlier = append(shown.Earlier, v.Text)
		}
	}
	if head.IsSealed() {
		shown.Text, shown.Tags, shown.Metadata, shown.Earlier = memory.SealedMark, nil, nil, nil
	}
	p.Memories = append(p.Memories, shown)
}
