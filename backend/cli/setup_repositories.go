package cli

import (
	"fmt"
	"slices"

	"cairn/backend/api"
	"cairn/backend/connect"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const firstQuestion = "Where did I leave off?"

// repositoriesBlock returns the name of the Block for conversations in repositories, or "".
func (a *app) repositoriesBlock() (string, error) {
	all, err := call(a, api.Settings, wire.BlockRequest{})
	if err != nil {
		return "", err
	}
	setting, err := all.Find(settings.RepositoriesKey)
	if setting.Value == setting.Default {
		return "", err
	}
	return setting.Value, err
}

// repositories keeps work apart from the rest without a rule for each project.
func (r *setupRun) repositories() error {
	chosen, err := r.app.repositoriesBlock()
	if err != nil {
		return err
	}
	name := memory.CodeBlock
	if chosen != "" {
		name = chosen
	} else if len(r.opts.blocks) > 0 {
		name = r.opts.blocks[0]
		if _, err := call(r.app, api.Block, target(name)); err != nil {
			return err
		}
	}
	question := fmt.Sprintf("Keep the history of your repositories in the Block %s, and let your coding tools use it? %s", name, vendorNotice)
	r.step("block", name, chosen != "", question, func() (string, error) {
		req := wire.KeepRepositoriesRequest{Block: name}
		for _, client := range connect.Clients() {
			if client.Codes {
				req.Clients = append(req.Clients, client.ID)
			}
		}
		_, err := call(r.app, api.KeepRepositories, req)
		return "holds the history of repositories", err
	})
	return nil
}

// answer shows that it works, once the histories can be searched by their words.
func (r *setupRun) answer() error {
	if !slices.ContainsFunc(r.Steps, func(s setupStep) bool { return s.Kind == "source" && s.Result != stepSkipped }) {
		return nil
	}
	r.app.note("Reading your history. Ctrl+C leaves that to the background.")
	if _, err := call(r.app, api.ReadSources, wire.Nothing{}); err != nil {
		return err
	}
	blocks, err := call(r.app, api.Blocks, wire.BlocksRequest{})
	if err != nil {
		return err
	}
	for _, block := range blocks.Blocks {
		if block.IsInbox() {
			r.waiting = block.Conversations
		}
	}
	for _, folder := range []string{workingFolder(), ""} {
		found, err := call(r.app, api.Handoff, wire.HandoffRequest{Folder: folder})
		if err != nil || found.Handoff != nil && found.Handoff.Block != memory.InboxBlock {
			r.Answer = found.Context
			return err
		}
	}
	return nil
}
