package wire

import (
	"strconv"
	"time"

	"cairn/backend/lists"
	"cairn/backend/memory"
)

// A ClientInfo is a client with its grants.
type ClientInfo struct {
	memory.Client
	Grants []GrantInfo `json:"grants"`
	// Attached are the Blocks that it reads where no project rule applies. Its writes go to the first.
	Attached   []string  `json:"attached"`
	LastRecall time.Time `json:"last_recall,omitzero" required:"false"`
}

// A GrantInfo is a right on a Block.
type GrantInfo struct {
	Block string       `json:"block"`
	Right memory.Right `json:"right" enum:"read,write"`
	// Expired says that ExpiresAt has passed. The grant is listed until it is renewed or revoked.
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
	Expired   bool      `json:"expired,omitempty"`
	// Archived says that the Block is, so that the grant gives nothing for now.
	Archived bool `json:"archived,omitempty"`
}

// ClientList is the result of Clients.
type ClientList struct {
	Clients []ClientInfo `json:"clients"`
}

// A GrantRequest gives the target client a right on a Block.
type GrantRequest struct {
	Target
	Block string       `json:"block"`
	Right memory.Right `json:"right"`
	// ExpiresAt is when the grant ends. Without it the grant lasts, even if it was to end before.
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
}

// A RevokeRequest ends the target client's grant on Block, or all of its grants when Block is empty.
type RevokeRequest struct {
	Target
	Block string `query:"block"`
}

// A PauseRequest pauses the target client, or resumes it.
type PauseRequest struct {
	Target
	Paused bool `json:"paused"`
}

// An AccessLogRequest asks for a page of the log, narrowed by the fields that it sets.
type AccessLogRequest struct {
	Client string `query:"client"`
	// Item is the id of a memory or message: who was given this?
	Item  string `query:"item"`
	Limit int    `query:"limit"`
	// Before is the Next of the page before.
	Before int64 `query:"before"`
}

// An AccessEntry is what one call gave a client. The question is not kept.
type AccessEntry struct {
	Seq    int64     `json:"seq"`
	Time   time.Time `json:"time"`
	Client string    `json:"client"`
	// Count is how many items it was given, and Items the first of those that still exist.
	Count int         `json:"count"`
	Items []GivenItem `json:"items"`
}

// An AccessLog is one page of the log, newest first.
type AccessLog struct {
	Entries []AccessEntry `json:"entries"`
	Next    int64         `json:"next,omitempty"`
}

// A GivenItem is something that a client was given, as it is now. One that has been forgotten has no text.
type GivenItem struct {
	// ID is that of the Block or conversation, for its summary.
	ID        memory.ID   `json:"id"`
	Kind      memory.Kind `json:"kind" enum:"memory,message,summary,conversation,entity,link,block"`
	Block     string      `json:"block"`
	Text      string      `json:"text"`
	Forgotten bool        `json:"forgotten,omitempty"`
	Work      bool        `json:"work,omitempty"`
	Core      bool        `json:"core,omitempty"`
}

// The names of the loopback ports.
const (
	HTTPPort       = "http"
	OpenMemoryPort = "openmemory"
)

// A Port is a loopback port that the user can turn on.
type Port struct {
	Name   string `json:"name" enum:"http,openmemory"`
	On     bool   `json:"on"`
	Number int    `json:"port"`
	URL    string `json:"url"`
	// Problem says why a port that is on is not open.
	Problem string `json:"problem,omitempty"`
}

// PortList is the result of ListPorts.
type PortList struct {
	Ports []Port `json:"ports"`
}

// Find returns the port with this name.
func (l PortList) Find(name string) (Port, error) {
	if port := lists.Find(l.Ports, func(p *Port) bool { return p.Name == name }); port != nil {
		return *port, nil
	}
	return Port{}, OneOf("port", name, HTTPPort, OpenMemoryPort)
}

// A SetPortRequest turns the target port on or off.
type SetPortRequest struct {
	Target
	On bool `json:"on"`
	// Number moves the port. 0 takes any free one, and keeps it from then on.
	Number *int `json:"port,omitempty"`
}

// A Reader is a client that can get a memory now, or has been given it.
type Reader struct {
	Client   string    `json:"client"`
	Right    string    `json:"right" enum:"none,read,write"`
	Reads    int       `json:"reads"`
	LastRead time.Time `json:"last_read,omitzero" required:"false"`
}

// ReaderList is the result of Readers.
type ReaderList struct {
	Readers []Reader `json:"readers"`
}

// A TokenInfo says that a client has a token.
type TokenInfo struct {
	Client    string    `json:"client"`
	CreatedAt time.Time `json:"created_at"`
}

// TokenList is the result of Tokens.
type TokenList struct {
	Tokens []TokenInfo `json:"tokens"`
}

// A CreateTokenRequest asks for a token for a client.
type CreateTokenRequest struct {
	Client string `json:"client"`
	// Grants are added to those that the client has.
	Grants []GrantInfo `json:"grants,omitempty"`
	// Replace revokes the token that the client has.
	Replace bool `json:"replace,omitempty"`
}

// A NewToken is the only place where a token's secret is ever shown.
type NewToken struct {
	Client string      `json:"client"`
	Token  string      `json:"token"`
	Grants []GrantInfo `json:"grants"`
	// URL is the port's address, and Config what most MCP clients take in their configuration.
	URL    string    `json:"url"`
	Config MCPConfig `json:"config"`
	// PortClosed says that it will not work until the HTTP port is opened.
	PortClosed bool `json:"port_closed,omitempty"`
}

// An MCPConfig lists MCP servers by name.
type MCPConfig struct {
	Servers map[string]MCPServer `json:"mcpServers"`
}

// An MCPServer says how to reach a server over HTTP.
type MCPServer struct {
	Type    string            `json:"type"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

// A CheckTokenRequest gives the digest of the secret that a caller sent.
type CheckTokenRequest struct {
	Digest string `json:"digest"`
}

// PortURL is the address of a loopback port.
func PortURL(number int) string { return "http://127.0.0.1:" + strconv.Itoa(number) }

// Ports are the loopback ports of the process that owns the vault. They belong to the machine and not to the vault,
// and stay open while it is locked.
type Ports interface {
	List() []Port
	// Set opens or closes a port, and remembers that. A number of 0 is any free one. A failure changes nothing.
	Set(name string, on bool, number int) error
	// HangUp ends the calls, sessions and streams of the token with this digest.
	HangUp(digest string)
}

// Undeleted is the result of Undelete.
type Undeleted struct {
	Restored int `json:"restored"`
	// Duplicates were left forgotten, because their Block says the same again.
	Duplicates int `json:"duplicates"`
}
