package loopback_test

import (
	"net/http"
	"strings"
	"testing"

	"cairn/backend/api"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestWhileTheVaultIsLockedClientsAreToldToAskTheUser(t *testing.T) {
	const ask = "Ask the user to unlock"
	r := newRig(t)
	r.open(wire.HTTPPort)
	agent, dropIn := r.holder("agent", memory.Write), approved(r, memory.Write)
	events := agent.stream("/v1/events")
	events.expect("ready", "")
	do(r, api.Lock, wire.Nothing{})
	events.expect("error", ask)
	// The ports open without the vault.
	r.stop()
	r.start()

	agent.expect(http.StatusLocked, ask, "GET", "/v1/blocks", "")
	session, impostor := agent.session(), agent.with("Authorization", "Bearer "+memory.NewTokenSecret()).session()
	for _, heard := range []string{
		session.tool("/mcp", "list_blocks", "{}"),
		impostor.tool("/mcp", "list_blocks", "{}"), dropIn.tool(ada, "list_memories", "{}"),
	} {
		if !strings.Contains(heard, ask) {
			t.Errorf("got %s", heard)
		}
	}

	do(r, api.Unlock, schema.Secret{})
	session.expect(http.StatusOK, "personal", "POST", "/mcp", toolCall("list_blocks", "{}"))
	impostor.expect(http.StatusUnauthorized, "does not know this token", "POST", "/mcp", toolCall("list_blocks", "{}"))
	listening := session.stream("/mcp")
	do(r, api.RevokeToken, ref("agent"))
	listening.expect("", "")
}
