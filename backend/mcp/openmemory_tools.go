package mcp

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	openMemoryResults = 10
	maxDeletedAtOnce  = 10_000
)

// An openMemoryUser is the user in an OpenMemory address. It is the scope of what is added, and gets
// the memories that have its scope or none.
type openMemoryUser string

func (u openMemoryUser) has(m *memory.Memory) bool {
	return m.Scope.User == "" || m.Scope.User == string(u)
}

type openMemoryItem struct {
	ID        memory.ID `json:"id"`
	Memory    string    `json:"memory"`
	Hash      string    `json:"hash"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func itemOf(m *memory.Memory) openMemoryItem {
	hash := md5.Sum([]byte(m.Text)) // OpenMemory's checksum of a text
	return openMemoryItem{m.ID, m.Text, hex.EncodeToString(hash[:]), m.CreatedAt, m.Version.RecordedAt}
}

func asText(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(text.String()), err
}

func (u openMemoryUser) add(ctx context.Context, c *client.Client, args struct{ Text string }) (string, error) {
	done, err := client.Call(ctx, c, api.Remember, wire.RememberRequest{Text: args.Text, Scope: memory.Scope{User: string(u)}})
	if err != nil {
		return "", err
	}
	added := map[string]any{"id": done.ID, "memory": args.Text, "event": "ADD"}
	if done.Action == wire.ActionDuplicate {
		added["event"] = "NONE"
	}
	if len(done.Redacted) > 0 {
		stored, _ := client.Call(ctx, c, api.Get, wire.Target{Ref: string(done.ID)}) // it is stored, whatever this says
		added["memory"] = stored.Text
	}
	return asText(map[string]any{"results": []any{added}})
}

func (u openMemoryUser) search(ctx context.Context, c *client.Client, args struct{ Query *string }) (string, error) {
	if args.Query == nil {
		return "", errMissing("query")
	}
	found, err := client.Call(ctx, c, api.Recall, wire.RecallRequest{
		Query: *args.Query, Only: "memories", Limit: openMemoryResults, SkipCore: true,
		RecallFilters: wire.RecallFilters{ForUser: string(u)},
	})
	if err != nil {
		return "", err
	}
	type hit struct {
		openMemoryItem
		Score float32 `json:"score"`
	}
	hits := []hit{}
	for _, result := range found.Results {
		m, err := client.Call(ctx, c, api.Get, wire.Target{Ref: string(result.ID)})
		if err == nil {
			hits = append(hits, hit{itemOf(&m.Memory), result.Score})
		} else if memory.CodeOf(err) != memory.NotFound {
			return "", err
		}
	}
	return asText(map[string]any{"results": hits})
}

// memories returns the user's memories in the Block that the client writes to.
func (u openMemoryUser) memories(ctx context.Context, c *client.Client) ([]wire.MemoryInfo, error) {
	list, err := client.Call(ctx, c, api.List, wire.ListRequest{})
	return slices.DeleteFunc(list.Memories, func(m wire.MemoryInfo) bool { return !u.has(&m.Memory) }), err
}

func (u openMemoryUser) list(ctx context.Context, c *client.Client, _ struct{}) (string, error) {
	all, err := u.memories(ctx, c)
	if err != nil {
		return "", err
	}
	type entry struct {
		openMemoryItem
		Metadata map[string]string `json:"metadata"`
		User     openMemoryUser    `json:"user_id"`
	}
	entries := []entry{}
	for _, m := range all {
		if m.Metadata == nil {
			m.Metadata = map[string]string{}
		}
		entries = append(entries, entry{itemOf(&m.Memory), m.Metadata, u})
	}
	return asText(entries)
}

type deleteArgs struct {
	IDs []string `json:"memory_ids"`
}

// forget passes over ids that name nothing of the user's, as OpenMemory does.
func (u openMemoryUser) forget(ctx context.Context, c *client.Client, args deleteArgs) (string, error) {
	switch {
	case len(args.IDs) == 0:
		return "", errMissing("memory_ids")
	case len(args.IDs) > maxDeletedAtOnce:
		return "", memory.Errorf(memory.TooLarge, "One call can delete %d memories.", maxDeletedAtOnce).WithHint("Send them in parts.")
	}
	var found []wire.MemoryInfo
	for _, id := range args.IDs {
		m, err := client.Call(ctx, c, api.Get, wire.Target{Ref: id})
		if code := memory.CodeOf(err); err != nil && code != memory.NotFound && code != memory.Invalid {
			return "", err
		}
		if err == nil && u.has(&m.Memory) && !slices.ContainsFunc(found, func(other wire.MemoryInfo) bool { return other.ID == m.ID }) {
			found = append(found, m.MemoryInfo)
		}
	}
	if len(found) == 0 {
		return "", memory.Errorf(memory.NotFound, "No accessible memories have those ids.").
			WithHint("Take them from search_memory or list_memories.")
	}
	return fmt.Sprintf("Successfully deleted %d memories", len(found)), forgetEach(ctx, c, found)
}

func (u openMemoryUser) forgetAll(ctx context.Context, c *client.Client, _ struct{}) (string, error) {
	all, err := u.memories(ctx, c)
	if err != nil {
		return "", err
	}
	return "Successfully deleted all memories", forgetEach(ctx, c, all)
}

func forgetEach(ctx context.Context, c *client.Client, memories []wire.MemoryInfo) error {
	for i, m := range memories {
		_, err := client.Call(ctx, c, api.Forget, wire.Target{Ref: string(m.ID)})
		// One that is not found has gone with its source.
		if err != nil && memory.CodeOf(err) != memory.NotFound {
			failure := api.FailureOf(err)
			return memory.Errorf(failure.Code, "%d of %d memories were deleted. %s", i, len(memories), failure.Message).
				WithHint("%s", failure.Hint)
		}
	}
	return nil
}
