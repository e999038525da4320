package service

import (
	"context"
	"strings"
	"time"

	"cairn/backend/memory"
)

// A TokenInfo says that a client has a token.
type TokenInfo struct {
	Client    string    `json:"client"`
	CreatedAt time.Time `json:"created_at"`
}

// TokenList is the result of Tokens.
type TokenList struct {
	Tokens []TokenInfo `json:"tokens"`
}

func (c *catalog) tokenOf(client memory.ID) *memory.Token {
	return findIn(c.Tokens, func(t *memory.Token) bool { return t.ClientID == client })
}

func (c *catalog) describeToken(token *memory.Token) TokenInfo {
	return TokenInfo{findIn(c.Clients, func(client *memory.Client) bool { return client.ID == token.ClientID }).Name, token.CreatedAt}
}

// Tokens lists the clients that have a token.
func (s *Service) Tokens(_ context.Context, caller Caller, _ Nothing) (TokenList, error) {
	list := TokenList{Tokens: []TokenInfo{}}
	if err := caller.mustOwn(); err != nil {
		return list, err
	}
	c := s.currentCatalog()
	for i := range c.Tokens {
		list.Tokens = append(list.Tokens, c.describeToken(&c.Tokens[i]))
	}
	return list, nil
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

// CreateToken gives a client a token, and turns the HTTP port on. Replacing a token leaves the port as it is.
func (s *Service) CreateToken(ctx context.Context, caller Caller, req CreateTokenRequest) (NewToken, error) {
	if err := caller.mustOwn(); err != nil {
		return NewToken{}, err
	}
	secret := memory.NewTokenSecret()
	var port Port
	info, err := s.changeClient(ctx, caller, req.Client, func(e *edit, client *memory.Client) (err error) {
		if err := e.admitTokenHolder(client, req); err != nil {
			return err
		}
		replacing := e.tokenOf(client.ID) != nil
		token := memory.Token{ID: memory.NewID(), ClientID: client.ID, Digest: memory.TokenDigest(secret), CreatedAt: e.Now()}
		if err := e.setToken(client.ID, &token); err != nil {
			return err
		}
		if replacing {
			port, err = s.port(HTTPPort)
			return err
		}
		// Last, so that a refused request opens no port, and a port that is taken leaves no token.
		port, err = s.SetPort(ctx, caller, SetPortRequest{Target: Target{HTTPPort}, On: true})
		return err
	})
	if err != nil {
		return NewToken{}, err
	}
	server := MCPServer{"http", port.URL + "/mcp", map[string]string{"Authorization": "Bearer " + secret}}
	return NewToken{info.Name, secret, info.Grants, port.URL, MCPConfig{map[string]MCPServer{"cairn": server}}, !port.On}, nil
}

// admitTokenHolder stores the client with the grants asked for.
func (e *edit) admitTokenHolder(client *memory.Client, req CreateTokenRequest) error {
	switch {
	case strings.HasPrefix(client.Name, memory.OpenMemoryPrefix):
		return memory.Errorf(memory.Invalid, "Names that begin with %q are for the clients of the OpenMemory port.", memory.OpenMemoryPrefix).
			WithHint("Choose another.")
	case e.tokenOf(client.ID) != nil && !req.Replace:
		return memory.Errorf(memory.Exists, "%q has a token already, which cannot be shown again.", client.Name).
			WithHint("Replace it, which revokes it and makes another (`cairn token create %s --replace`).", ShellWord(client.Name))
	case client.ID == "" && len(req.Grants) == 0:
		return memory.Errorf(memory.Invalid, "%q has no Block to use.", client.Name).WithHint("Grant it at least one.")
	}
	for _, g := range req.Grants {
		if err := e.grant(client, GrantRequest{Block: g.Block, Right: g.Right, ExpiresAt: g.ExpiresAt}); err != nil {
			return err
		}
	}
	return nil
}

// RevokeToken ends the target client's token, and the calls, sessions and streams that it has open. Its grants stay.
func (s *Service) RevokeToken(ctx context.Context, caller Caller, req Target) (Nothing, error) {
	_, err := s.changeClient(ctx, caller, req.Ref, func(e *edit, client *memory.Client) error {
		if e.tokenOf(client.ID) == nil {
			return memory.Errorf(memory.NotFound, "%q has no token.", client.Name).WithHint("`cairn token` lists those who have.")
		}
		return e.setToken(client.ID, nil)
	})
	return Nothing{}, err
}

// hangUpRevoked ends what is open under the tokens that a commit has removed.
func (s *Service) hangUpRevoked(c Commit) {
	for _, token := range c.Before.Tokens {
		if c.After != c.Before && c.After.tokenByDigest(token.Digest) == nil {
			s.ports().HangUp(token.Digest)
		}
	}
}

func (c *catalog) tokenByDigest(digest string) *memory.Token {
	return findIn(c.Tokens, func(t *memory.Token) bool { return t.Digest == digest })
}

// A CheckTokenRequest gives the digest of the secret that a caller sent.
type CheckTokenRequest struct {
	Digest string `json:"digest"`
}

// CheckToken tells the HTTP port whose token a request carries.
func (s *Service) CheckToken(_ context.Context, caller Caller, req CheckTokenRequest) (TokenInfo, error) {
	if err := caller.mustOwn(); err != nil {
		return TokenInfo{}, err
	}
	c := s.currentCatalog()
	token := c.tokenByDigest(req.Digest)
	if token == nil {
		return TokenInfo{}, memory.Errorf(memory.Denied, "Cairn does not know this token. It may have been revoked.").
			WithHint("Ask the user for a new one, from Clients in Cairn's window or `cairn token create CLIENT`.")
	}
	return c.describeToken(token), nil
}
