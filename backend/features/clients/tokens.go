package clients

import (
	"context"
	"strconv"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func describeToken(c *access.Catalog, token *memory.Token) wire.TokenInfo {
	holder := lists.Find(c.Clients, func(client *memory.Client) bool { return client.ID == token.ClientID })
	return wire.TokenInfo{Client: holder.Name, CreatedAt: token.CreatedAt}
}

// Tokens lists the clients that have a token.
func (s *Service) Tokens(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.TokenList, error) {
	list := wire.TokenList{Tokens: []wire.TokenInfo{}}
	if err := caller.MustOwn(); err != nil {
		return list, err
	}
	c := s.Catalog()
	for i := range c.Tokens {
		list.Tokens = append(list.Tokens, describeToken(c, &c.Tokens[i]))
	}
	return list, nil
}

// CreateToken gives a client a token, and turns the HTTP port on. Replacing a token leaves the port as it is.
func (s *Service) CreateToken(ctx context.Context, caller wire.Caller, req wire.CreateTokenRequest) (wire.NewToken, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.NewToken{}, err
	}
	secret := memory.NewTokenSecret()
	var port wire.Port
	info, err := s.changeClient(ctx, caller, req.Client, func(w *core.Writer, client *memory.Client) (err error) {
		if err := admitTokenHolder(w, client, req); err != nil {
			return err
		}
		w.NotUndoable("Made a token for", strconv.Quote(client.Name))
		replacing := w.TokenOf(client.ID) != nil
		token := memory.Token{ID: memory.NewID(), ClientID: client.ID, Digest: memory.TokenDigest(secret), CreatedAt: w.Now()}
		if err := w.SetToken(client.ID, &token); err != nil {
			return err
		}
		if replacing {
			port, err = s.port(wire.HTTPPort)
			return err
		}
		// Last, so that a refused request opens no port, and a port that is taken leaves no token.
		port, err = s.setPort(wire.SetPortRequest{Target: wire.Target{Ref: wire.HTTPPort}, On: true})
		return err
	})
	if err != nil {
		return wire.NewToken{}, err
	}
	server := wire.MCPServer{Type: "http", URL: port.URL + "/mcp", Headers: map[string]string{"Authorization": "Bearer " + secret}}
	config := wire.MCPConfig{Servers: map[string]wire.MCPServer{"cairn": server}}
	return wire.NewToken{Client: info.Name, Token: secret, Grants: info.Grants, URL: port.URL, Config: config, PortClosed: !port.On}, nil
}

// admitTokenHolder stores the client with the grants asked for.
func admitTokenHolder(w *core.Writer, client *memory.Client, req wire.CreateTokenRequest) error {
	switch {
	case strings.HasPrefix(client.Name, memory.OpenMemoryPrefix):
		return memory.Errorf(memory.Invalid, "Names that begin with %q are for the clients of the OpenMemory port.",
			memory.OpenMemoryPrefix).WithHint("Choose another.")
	case w.TokenOf(client.ID) != nil && !req.Replace:
		return memory.Errorf(memory.Exists, "%q has a token already, which cannot be shown again.", client.Name).
			WithHint("Replace it, which revokes it and makes another (`cairn token create %s --replace`).", wire.ShellWord(client.Name))
	case client.ID == "" && len(req.Grants) == 0:
		return memory.Errorf(memory.Invalid, "%q has no Block to use.", client.Name).WithHint("Grant it at least one.")
	}
	return lists.Each(req.Grants, func(g wire.GrantInfo) error {
		return grant(w, client, wire.GrantRequest{Block: g.Block, Right: g.Right, ExpiresAt: g.ExpiresAt})
	})
}

// RevokeToken ends the target client's token, and the calls, sessions and streams that it has open. Its grants stay.
func (s *Service) RevokeToken(ctx context.Context, caller wire.Caller, req wire.Target) (wire.Nothing, error) {
	_, err := s.changeClient(ctx, caller, req.Ref, func(w *core.Writer, client *memory.Client) error {
		if w.TokenOf(client.ID) == nil {
			return memory.Errorf(memory.NotFound, "%q has no token.", client.Name).WithHint("`cairn token` lists those who have.")
		}
		w.Undoable("Revoked the token of", strconv.Quote(client.Name))
		return w.SetToken(client.ID, nil)
	})
	return wire.Nothing{}, err
}

// hangUpRevoked ends what is open under the tokens that a commit has removed.
func (s *Service) hangUpRevoked(c core.Commit) {
	for _, token := range c.Before.Tokens {
		if c.After != c.Before && c.After.TokenByDigest(token.Digest) == nil {
			s.ports().HangUp(token.Digest)
		}
	}
}

// CheckToken tells the HTTP port whose token a request carries.
func (s *Service) CheckToken(_ context.Context, caller wire.Caller, req wire.CheckTokenRequest) (wire.TokenInfo, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.TokenInfo{}, err
	}
	c := s.Catalog()
	token := c.TokenByDigest(req.Digest)
	if token == nil {
		return wire.TokenInfo{}, memory.Errorf(memory.Denied, "Cairn does not know this token. It may have been revoked.").
			WithHint("Ask the user for a new one, from Clients in Cairn's window or `cairn token create CLIENT`.")
	}
	return describeToken(c, token), nil
}
