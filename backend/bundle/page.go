package bundle

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"cairn/backend/local"
	"cairn/backend/memory"
)

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"minute": minute, "facts": facts, "wordings": earlierWordings, "speaker": speaker, "join": strings.Join,
	}).Parse(pageSource))
})

func writePage(w io.Writer, c *Contents) error {
	return page().Execute(w, struct {
		About
		Chapters []*chapter
	}{c.About, outline(c)})
}

func minute(t time.Time) string { return local.Time(t).Format("2006-01-02 15:04 MST") }

func speaker(m memory.Message) string {
	if m.Speaker != "" {
		return m.Speaker
	}
	return string(m.Role)
}

// facts describes a memory in one line.
func facts(m *memory.Memory) string {
	parts := []string{string(m.Type), "since " + local.Day(m.ValidFrom), "from " + string(m.Origin.Actor), string(m.Visibility)}
	note := func(set bool, words string) {
		if set {
			parts = append(parts, words)
		}
	}
	note(m.State != memory.Current, string(m.State))
	note(m.Core, "core")
	note(m.Pinned, "pinned")
	note(len(m.Tags) > 0, "tagged "+strings.Join(m.Tags, ", "))
	note(len(m.DeniedClients) > 0, "kept from "+strings.Join(m.DeniedClients, ", "))
	return strings.Join(append(parts, m.ID.Short()), " · ")
}

func earlierWordings(h memory.History) (texts []string) {
	for i := range h {
		if text := h[i].Text; text != "" && text != h.Head().Text && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
