package bundle

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"cairn/backend/local"
	"cairn/backend/memory"
)

// A notebook writes a folder for each Block, with a note for each current memory, entity and conversation, joined by [[links]].
type notebook struct {
	*archive
	paths   map[memory.ID]string
	related map[memory.ID][]relation
	err     error
}

type relation struct {
	words string
	to    memory.ID
}

func writeMarkdown(w io.Writer, c *Contents) error {
	n := &notebook{archive: newArchive(w, c.CreatedAt), paths: map[memory.ID]string{}, related: relations(c)}
	chapters, names := outline(c), fileNames{}
	for _, in := range chapters {
		folder := names.next("", in.Name)
		n.paths[in.ID] = names.next(folder, in.Name)
		for _, history := range in.Current {
			n.paths[history.Head().ID] = names.next(folder+"/Memories", history.Head().Text)
		}
		each(in.Entities, func(e *memory.Entity) { n.paths[e.ID] = names.next(folder+"/Entities", e.Name) })
		for _, t := range in.Conversations {
			n.paths[t.ID] = names.next(folder+"/Conversations", local.Day(t.CreatedAt)+" "+t.Title)
		}
	}
	for _, in := range chapters {
		n.chapter(in)
	}
	return cmp.Or(n.err, n.Close())
}

func relations(c *Contents) map[memory.ID][]relation {
	related := map[memory.ID][]relation{}
	for _, l := range c.Links {
		related[l.From] = append(related[l.From], relation{strings.ReplaceAll(string(l.Type), "_", " "), l.To})
	}
	conversationOf := map[memory.ID]memory.ID{}
	each(c.Messages, func(m *memory.Message) { conversationOf[m.ID] = m.ConversationID })
	for _, d := range c.Derivations {
		if d.DerivedKind == memory.MemoryKind && !d.Mention {
			related[d.DerivedID] = append(related[d.DerivedID], relation{"from", cmp.Or(conversationOf[d.SourceID], d.SourceID)})
		}
	}
	return related
}

func (n *notebook) chapter(in *chapter) {
	var index strings.Builder
	fmt.Fprintf(&index, "# %s\n", plainMarkdown(in.Name))
	for _, text := range []string{in.Description, in.Summary} {
		if text != "" {
			fmt.Fprintf(&index, "\n%s\n", plainMarkdown(text))
		}
	}
	index.WriteString("\n## Memories\n\n")
	for _, history := range in.Current {
		m := history.Head()
		index.WriteString("- " + n.link(m.ID) + "\n")
		n.note(m.ID, memoryProperties(m), plainMarkdown(m.Text)+"\n")
	}
	for _, e := range in.Entities {
		n.note(e.ID, property("type", e.Type)+listProperty("aliases", e.Aliases), "# "+plainMarkdown(e.Name)+"\n")
	}
	for i, t := range in.Conversations {
		if i == 0 {
			index.WriteString("\n## Conversations\n\n")
		}
		index.WriteString("- " + n.link(t.ID) + "\n")
		var body strings.Builder
		for _, m := range t.Messages {
			fmt.Fprintf(&body, "### %s, %s\n\n%s\n\n", plainMarkdown(speaker(m)), minute(m.Time), plainMarkdown(m.Text))
		}
		n.note(t.ID, property("title", t.Title)+property("source", t.Format)+property("created", stamp(t.CreatedAt)), body.String())
	}
	n.note(in.ID, "", index.String())
}

func memoryProperties(m *memory.Memory) string {
	tags := make([]string, len(m.Tags))
	for i, tag := range m.Tags {
		tags[i] = strings.Join(strings.Fields(tag), "-")
	}
	return property("type", string(m.Type)) + listProperty("tags", tags) + property("visibility", string(m.Visibility)) +
		property("valid_from", stamp(m.ValidFrom)) + property("expires_at", stamp(m.ExpiresAt)) + property("actor", string(m.Origin.Actor)) +
		property("user", m.Scope.User) + property("project", m.Scope.Project) + property("metadata", metadataOf(m)) +
		fmt.Sprintf("pinned: %t\ncore: %t\n", m.Pinned, m.Core)
}

// property quotes its value: Go's escapes are YAML's too.
func property(name, value string) string {
	if value == "" {
		return ""
	}
	return name + ": " + strconv.Quote(value) + "\n"
}

func listProperty(name string, values []string) (list string) {
	for _, value := range values {
		list += "  - " + strconv.Quote(value) + "\n"
	}
	if list == "" {
		return ""
	}
	return name + ":\n" + list
}

func (n *notebook) link(id memory.ID) string {
	path := n.paths[id]
	return "[[" + path + "|" + path[strings.LastIndex(path, "/")+1:] + "]]"
}

func (n *notebook) note(id memory.ID, properties, body string) {
	text, listed := "---\n"+property("id", string(id))+properties+"---\n\n"+body, map[relation]bool{}
	for _, r := range n.related[id] {
		if n.paths[r.to] != "" && !listed[r] {
			if len(listed) == 0 {
				text += "\n"
			}
			text, listed[r] = text+"- "+r.words+" "+n.link(r.to)+"\n", true
		}
	}
	// Most notes are too short to gain by compression.
	file, err := n.create(n.paths[id]+".md", zip.Store)
	if err == nil {
		_, err = io.WriteString(file, text)
	}
	n.err = cmp.Or(n.err, err)
}

var (
	opensFence = regexp.MustCompile("^(`{3,})[^`]*$|^(~{3,})")
	opensHTML  = regexp.MustCompile(`<([A-Za-z/!?])`)
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// plainMarkdown keeps a text's formatting, but lets it embed no HTML, fetch no image and leave no block of code open.
// A fence is moved to the margin, so that every reader of Markdown sees the code where this does.
func plainMarkdown(text string) string {
	lines, fence := strings.Split(lineEnds.Replace(text), "\n"), ""
	for i, line := range lines {
		bare := strings.Trim(line, " \t")
		if fence != "" {
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				lines[i], fence = bare, ""
			}
			continue
		}
		if opening := opensFence.FindStringSubmatch(bare); opening != nil {
			line, fence = bare, opening[1]+opening[2]
		}
		lines[i] = strings.ReplaceAll(opensHTML.ReplaceAllString(line, "&lt;$1"), "![", "!&#91;")
	}
	if fence != "" {
		lines = append(lines, fence)
	}
	return strings.Join(lines, "\n")
}
