package service

import (
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// A catalog is one unchanging state of the Blocks, clients, rules and settings, held in RAM so that
// an access check reads nothing from disk.
type catalog struct{ schema.Catalog }

func findIn[T any](list []T, matches func(*T) bool) *T {
	for i := range list {
		if matches(&list[i]) {
			return &list[i]
		}
	}
	return nil
}

// blockByID finds deleted Blocks too.
func (c *catalog) blockByID(id memory.ID) *memory.Block {
	return findIn(c.Blocks, func(b *memory.Block) bool { return b.ID == id })
}

func (c *catalog) liveBlocks() []*memory.Block {
	var live []*memory.Block
	for i := range c.Blocks {
		if c.Blocks[i].DeletedAt.IsZero() {
			live = append(live, &c.Blocks[i])
		}
	}
	return live
}

// named returns the Block with this name or id, or nil.
func named(blocks []*memory.Block, name string) *memory.Block {
	key := memory.NameKey(name)
	for _, b := range blocks {
		if string(b.ID) == key || memory.NameKey(b.Name) == key {
			return b
		}
	}
	return nil
}

// activeBlock is the Block that the user chose, or else their oldest.
func (c *catalog) activeBlock() *memory.Block {
	live := c.openBlocks()
	if chosen := named(live, c.Settings[activeBlockKey]); chosen != nil {
		return chosen
	}
	return live[max(0, slices.IndexFunc(live, func(b *memory.Block) bool { return !b.IsInbox() }))]
}

// repositoriesBlock is the Block for what is said in a repository that has no rule, or nil.
func (c *catalog) repositoriesBlock() *memory.Block {
	if id := c.Settings[RepositoriesKey]; id != "" {
		return named(c.openBlocks(), id)
	}
	return nil
}

func (c *catalog) client(name string) *memory.Client {
	return findIn(c.Clients, func(client *memory.Client) bool { return client.Name == name })
}

func (c *catalog) grantsOf(client memory.ID) []memory.Grant {
	return slices.DeleteFunc(slices.Clone(c.Grants), func(g memory.Grant) bool { return g.ClientID != client })
}

// ShellWord quotes a name for a command in a hint.
func ShellWord(name string) string {
	if strings.ContainsAny(name, " '\"$`\\&|;<>()*?[]{}#~!") {
		return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return name
}
