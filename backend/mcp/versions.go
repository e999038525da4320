package mcp

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"cairn/backend/memory"
)

// From version 2026-07-28 the protocol has no sessions, which use_block needs over HTTP, and the library cannot ask its
// clients for roots before every kind of request, which project rules need.
//
// Such a client steps down only for a server that seems not to know of its version. It gives up on one that
// answers server/discover, or refuses with that version's own error, whichever versions the answer lists.

func errNeedsSession() error {
	return memory.Errorf(memory.Invalid, "This connection needs a session.").
		WithHint("Begin with initialize, in version %s of the protocol or earlier.", mcp.LATEST_LEGACY_PROTOCOL_VERSION)
}

func metaOf(message []byte, key string) gjson.Result {
	return gjson.GetBytes(message, "params._meta."+gjson.Escape(key))
}

func isSessionless(message []byte) bool {
	return mcp.IsModernProtocol(metaOf(message, mcp.MetaKeyProtocolVersion).Str)
}

// stepDownForRoots is for stdio, where the process is the session, and so only a client with roots needs the older protocol.
func stepDownForRoots(_ context.Context, _, request any) error {
	message, _ := request.(json.RawMessage)
	if gjson.GetBytes(message, "method").Str == string(mcp.MethodServerDiscover) &&
		metaOf(message, mcp.MetaKeyClientCapabilities).Get("roots").IsObject() {
		return refusal(errNeedsSession())
	}
	return nil
}
