package app

import (
	"bytes"
	"cmp"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"cairn/backend/share"
)

// A courier stands for whatever carries files between machines. Each vault has its own copy of the carrier, and the
// courier brings it the others' files late, twice, out of order, half-written and altered.
type courier struct {
	t      *testing.T
	rng    *rand.Rand
	share  share.ID
	copies []share.Carrier
	// files are as their writers left them, and brought as the courier left them in each copy.
	files   map[string][]byte
	brought []map[string][]byte
	// writers are the devices that have written, in the order in which they began.
	writers []string
}

// names orders files without regard to the random ids in their names, so that a seed always spoils the same ones.
func (c *courier) names(files map[string][]byte) []string {
	writer := func(name string) int {
		device, _, _ := strings.Cut(name, "-")
		if !slices.Contains(c.writers, device) {
			c.writers = append(c.writers, device)
		}
		return slices.Index(c.writers, device)
	}
	return slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(cmp.Compare(writer(a), writer(b)), cmp.Compare(path.Ext(a), path.Ext(b)), cmp.Compare(a, b))
	})
}

// collect takes note of what a vault has written and deleted.
func (c *courier) collect(i int) {
	now := carried(c.t, c.copies[i], c.share)
	for name, data := range now {
		if !bytes.Equal(data, c.brought[i][name]) {
			c.files[name] = data
		}
	}
	for name := range c.brought[i] {
		if _, there := now[name]; !there {
			delete(c.files, name)
		}
	}
	c.brought[i] = now
}

func (c *courier) put(i int, name string, data []byte) {
	check(c.t, c.copies[i].Put(c.t.Context(), c.share, name, data))
	c.brought[i][name] = data
}

func (c *courier) flipped(data []byte) []byte {
	data = slices.Clone(data)
	data[c.rng.IntN(len(data))] ^= 1 << c.rng.IntN(8)
	return data
}

const doubled = " (conflicted copy)."

func (c *courier) deliver(i int, faulty bool) {
	for _, name := range c.names(c.brought[i]) {
		if c.files[name] == nil && !strings.Contains(name, doubled) && (!faulty || c.rng.IntN(2) == 0) {
			check(c.t, c.copies[i].Delete(c.t.Context(), c.share, name))
			delete(c.brought[i], name)
		}
	}
	for _, name := range c.names(c.files) {
		data := c.files[name]
		if bytes.Equal(data, c.brought[i][name]) {
			continue
		}
		switch fault := c.rng.IntN(10); {
		case !faulty || fault > 5:
			c.put(i, name, data)
		case fault == 0:
			c.put(i, name, data[:c.rng.IntN(len(data))])
		case fault == 1:
			c.put(i, name, c.flipped(data))
		case fault == 2:
			c.put(i, strings.Replace(name, ".", doubled, 1), data)
		}
	}
}

// spoil alters a file for good, so that its writer has to notice.
func (c *courier) spoil() {
	names := c.names(c.files)
	name := names[c.rng.IntN(len(names))]
	c.files[name] = c.flipped(c.files[name])
}
