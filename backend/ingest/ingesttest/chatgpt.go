package ingesttest

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/flate"
)

// WriteChatGPTZip writes a ChatGPT export whose conversations.json is a little over the given size.
// About a third of it is the text of messages.
func WriteChatGPTZip(path string, uncompressedBytes int64, seed uint64) (err error) {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	defer func() { err = errors.Join(err, archive.Close(), file.Close()) }()
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.DefaultCompression) })

	member, err := archive.Create("user.json")
	if err != nil {
		return err
	}
	if _, err := io.WriteString(member, `{"id": "user-1", "email": "ada@example.com"}`); err != nil {
		return err
	}
	if member, err = archive.Create("conversations.json"); err != nil {
		return err
	}
	c := conversation{author: newAuthor(seed)}
	for separator := "["; separator == "[" || uncompressedBytes > 0; separator = ", " {
		c.json.WriteString(separator)
		c.write()
		written, err := c.json.WriteTo(member)
		if err != nil {
			return err
		}
		uncompressedBytes -= written
	}
	_, err = io.WriteString(member, "]")
	return err
}

type conversation struct {
	*author
	json         bytes.Buffer
	parent, next string
}

func (c *conversation) write() {
	id, root, started := c.uuid(), c.uuid(), c.tick().Unix()
	c.parent, c.next = root, c.uuid()
	fmt.Fprintf(&c.json, `{"title": %s, "create_time": %d.5, "update_time": %d.5, "mapping": {%q: `+
		`{"id": %q, "message": null, "parent": null, "children": [%q]}`,
		quote(c.prose(4)), started, started, root, root, c.next)
	c.node("system", "all", textContent(""), `"is_visually_hidden_from_conversation": true`)
	for range c.around(5) {
		c.node("user", "all", textContent(c.prose(c.around(40))), `"serialization_metadata": {"custom_symbol_offsets": []}`)
		sources := ""
		if c.IntN(5) == 0 {
			c.node("assistant", "web", `{"content_type": "code", "language": "unknown", "text": `+quote(c.prose(8))+`}`, `"model_slug": "gpt-test"`)
			c.node("tool", "all", `{"content_type": "tether_browsing_display", "result": `+quote(c.prose(c.around(500)))+`}`, `"status": "finished"`)
			sources = c.sources()
		}
		c.node("assistant", "all", textContent(c.prose(c.around(250))),
			`"finish_details": {"type": "stop", "stop_tokens": [200002]}, "is_complete": true, `+
				`"model_slug": "gpt-test", "content_references": [`+sources+`]`)
	}
	fmt.Fprintf(&c.json, `}, "moderation_results": [], "current_node": %q, "conversation_id": %q, "gizmo_id": null, "is_archived": false, `+
		`"is_do_not_remember": false, "id": %q}`, c.parent, id, id)
}

func textContent(text string) string {
	return `{"content_type": "text", "parts": [` + quote(text) + `]}`
}

func (c *conversation) sources() string {
	sources := make([]string, c.around(6))
	for i := range sources {
		sources[i] = fmt.Sprintf(`{"type": "webpage", "url": "https://example.com/%s", "title": %s, "snippet": %s, "start_idx": %d}`,
			c.uuid(), quote(c.prose(7)), quote(c.prose(30)), c.IntN(2000))
	}
	return strings.Join(sources, ", ")
}

func (c *conversation) node(role, recipient, content, metadata string) {
	id := c.next
	c.next = c.uuid()
	fmt.Fprintf(&c.json, `, %q: {"id": %q, "message": {"id": %q, "author": {"role": %q, "name": null, "metadata": {}}, "create_time": %.3f, `+
		`"update_time": null, "content": %s, "status": "finished_successfully", "end_turn": true, "weight": 1.0, `+
		`"metadata": {%s, "request_id": %q, "message_type": null, "timestamp_": "absolute"}, `+
		`"recipient": %q, "channel": null}, "parent": %q, "children": [%q]}`,
		id, id, id, role, float64(c.tick().UnixMilli())/1000, content, metadata, c.uuid(), recipient, c.parent, c.next)
	c.parent = id
}
