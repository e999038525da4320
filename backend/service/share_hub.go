package service

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/memory"
	"cairn/backend/share"
)

// A HubRequest names a hub. HubKey defaults to the one that came with an invitation to a Block on it.
type HubRequest struct {
	Hub      string `json:"hub"`
	Password string `json:"password,omitempty"`
	HubKey   string `json:"hub_key,omitempty"`
}

// A PublishedBlock has memories for everyone on its hub.
type PublishedBlock struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Founder string `json:"founder"`
	// Here says that this vault follows it, or is a member.
	Here bool `json:"here"`
}

// PublishedList is the result of Published.
type PublishedList struct {
	Blocks []PublishedBlock `json:"blocks"`
}

func (s *Service) publishedOn(ctx context.Context, caller Caller, req HubRequest) (groups []*share.Group, err error) {
	carrier, place, keys, err := s.reach(ctx, caller, SharePlace{Hub: req.Hub, Password: req.Password}, req.HubKey)
	if err != nil {
		return nil, err
	}
	defer carrier.Close()
	if len(keys) == 0 {
		return nil, memory.Errorf(memory.Denied, "This vault has no key for that hub.").
			WithHint("Ask a colleague for the hub key (`cairn share hub-key`), and give it here (--hub-key).")
	}
	err = each(keys, func(key share.HubKey) error {
		found, err := share.Published(ctx, carrier, place, key, s.opts.Clock)
		groups = append(groups, found...)
		return err
	})
	return groups, err
}

// Published lists the Blocks that have org memories on a hub.
func (s *Service) Published(ctx context.Context, caller Caller, req HubRequest) (PublishedList, error) {
	list := PublishedList{Blocks: []PublishedBlock{}}
	groups, err := s.publishedOn(ctx, caller, req)
	if err != nil {
		return list, err
	}
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		for _, g := range groups {
			list.Blocks = append(list.Blocks, PublishedBlock{g.Share.Short(), secretsOnly().label(g.Block), g.Members[0].Name, v.mustBeStranger(g.Share) != nil})
		}
		return nil
	})
	return list, err
}

// A FollowBlockRequest names a published Block, by name or id.
type FollowBlockRequest struct {
	HubRequest
	Published string `json:"published"`
	Landing
}

// FollowBlock keeps a copy of a Block's org memories, without joining it.
func (s *Service) FollowBlock(ctx context.Context, caller Caller, req FollowBlockRequest) (ShareInfo, error) {
	groups, err := s.publishedOn(ctx, caller, req.HubRequest)
	groups = slices.DeleteFunc(groups, func(g *share.Group) bool {
		return !share.SameName(g.Block, req.Published) && g.Share.Short() != cleanRef(req.Published)
	})
	switch {
	case err != nil:
		return ShareInfo{}, err
	case len(groups) == 0:
		return ShareInfo{}, memory.Errorf(memory.NotFound, "No Block of that name has published anything on the hub under this key.").WithHint("`cairn share published` lists those that have.")
	case len(groups) > 1:
		var ids []string
		for _, g := range groups {
			ids = append(ids, g.Share.Short())
		}
		return ShareInfo{}, memory.Errorf(memory.Invalid, "More than one published Block has that name.").WithHint("Use one of: %s.", strings.Join(ids, ", "))
	}
	return s.begin(ctx, groups[0], func(e *edit) (memory.ID, error) { return e.land(req.Landing, groups[0].Block, nil) })
}

// HubKeyText is the result of HubKey.
type HubKeyText struct {
	HubKey string `json:"hub_key"`
}

// HubKey returns the key with which a colleague can read what Blocks publish on the target Block's hub.
func (s *Service) HubKey(ctx context.Context, caller Caller, req Target) (done HubKeyText, err error) {
	err = s.withShare(ctx, caller, req.Ref, func(x *exchange) error {
		if x.HubKey == nil {
			return memory.Errorf(memory.Invalid, "The Block %q is shared through a folder.", x.blockName()).WithHint("Name one that is on a hub.")
		}
		done.HubKey = x.HubKey.String()
		return nil
	})
	return done, err
}
