package service

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"cairn/backend/memory"
	"cairn/backend/redact"
)

// privateKind is reported when a <private> passage, or Cairn's own output, was left out.
const privateKind = "private-passage"

// An intake is the one entrance for text. Nothing is stored that has not been through it.
type intake struct {
	policy memory.PersonalData
	// removed counts what was taken out, by kind.
	removed map[string]int
	// refused lists the kinds of personal data that a strict Block found.
	refused []string
	// namesToo applies the policy to paths and ids as well, and harmless are labels that have come through unchanged.
	namesToo bool
	harmless map[string]bool
	// trail is set for a turn of a conversation.
	trail *redact.Trail
}

func intakeFor(block *memory.Block) *intake {
	return &intake{policy: block.PersonalData, removed: map[string]int{}}
}

// secretsOnly is the intake for text that belongs to no Block, or must stay usable as a path or id.
func secretsOnly() *intake { return intakeFor(&memory.Block{PersonalData: memory.KeepPersonal}) }

func (in *intake) withoutPrivate(text string) string {
	text, dropped := redact.DropElements(text)
	if !dropped {
		return text
	}
	in.removed[privateKind]++
	return strings.TrimSpace(text)
}

func (in *intake) text(text string) string { return in.field("", text) }

// field is text for a value whose key may be what shows it to be secret.
func (in *intake) field(key, value string) string {
	value = in.withoutPrivate(memory.CleanText(value))
	opts := redact.Options{Personal: in.policy != memory.KeepPersonal, Trail: in.trail}
	var findings []redact.Finding
	if key == "" {
		value, findings = redact.Text(value, opts)
	} else {
		value, findings = redact.Field(key, value, opts)
	}
	for _, f := range findings {
		if !f.Personal || in.policy != memory.RefusePersonal {
			in.removed[f.Kind]++
		} else if !slices.Contains(in.refused, f.Kind) {
			in.refused = append(in.refused, f.Kind)
		}
	}
	return value
}

// label is text for one short line, such as a title. It is cut only after redaction, which needs a key whole.
func (in *intake) label(text string) string {
	const cut = "…"
	text = strings.Join(strings.Fields(in.text(memory.Head(text, 4*memory.MaxLabelBytes))), " ")
	if len(text) > memory.MaxLabelBytes {
		return memory.Head(text, memory.MaxLabelBytes-len(cut)) + cut
	}
	return text
}

// statement is text for the body of a memory.
func (in *intake) statement(text string) (string, error) {
	if len(text) > memory.MaxMemoryBytes {
		return "", tooLarge("A memory", len(text), memory.MaxMemoryBytes).WithHint("Split it, or save it as a file and use `cairn ingest`.")
	}
	if strings.TrimSpace(text) == "" {
		return "", memory.Errorf(memory.Invalid, "There is no text to remember.").WithHint("Give one statement, such as \"We chose Postgres for billing\".")
	}
	if redact.InDoubt(text) {
		return "", memory.Errorf(memory.Invalid, "Nothing was stored: the text has a <private> that is never closed, which would hide the rest of it.").
			WithHint("End what must not be stored with </private>, or put backticks around the tag if you only mention it.")
	}
	if text = in.text(text); strings.TrimSpace(text) == "" {
		return "", memory.Errorf(memory.Invalid, "Nothing was stored: all of the text was marked <private>, or was Cairn's own output.").
			WithHint("Put what should be kept outside those tags.")
	}
	return text, nil
}

func (in *intake) tags(tags []string) ([]string, error) {
	if len(tags) > memory.MaxTags {
		return nil, memory.Errorf(memory.TooLarge, "A memory can have %d tags, and %d were given.", memory.MaxTags, len(tags)).WithHint("Keep the most useful ones.")
	}
	var clean []string
	for _, tag := range tags {
		if tag = in.label(tag); utf8.RuneCountInString(tag) > memory.MaxNameRunes {
			return nil, memory.Errorf(memory.TooLarge, "A tag can have %d characters.", memory.MaxNameRunes).WithHint("Put longer text in the memory itself.")
		}
		if tag != "" && !slices.Contains(clean, tag) {
			clean = append(clean, tag)
		}
	}
	return clean, nil
}

func (in *intake) metadata(metadata map[string]string) (map[string]string, error) {
	size := 0
	for key, value := range metadata {
		size += len(key) + len(value)
	}
	if size > memory.MaxMetadataBytes {
		return nil, tooLarge("A memory's metadata", size, memory.MaxMetadataBytes).WithHint("Put longer text in the memory itself.")
	}
	clean := make(map[string]string, len(metadata))
	for key, value := range metadata {
		clean[in.label(key)] = in.field(key, value)
	}
	return clean, nil
}

func (in *intake) scope(s memory.Scope) memory.Scope {
	return memory.Scope{
		Org: in.label(s.Org), Project: in.label(s.Project), User: in.label(s.User),
		Agent: in.label(s.Agent), Conversation: in.label(s.Conversation),
	}
}

// refusal returns the error of a strict Block that was offered personal data since the last call.
func (in *intake) refusal() error {
	kinds := strings.Join(in.refused, ", ")
	if in.refused = nil; kinds == "" {
		return nil
	}
	return memory.Errorf(memory.Invalid, "Nothing was stored: this Block refuses personal data, and the text holds some (%s).", kinds).
		WithHint("Leave it out, or use another Block.")
}

// kinds tells the caller what was removed.
func (in *intake) kinds() []string { return slices.Sorted(maps.Keys(in.removed)) }

func tooLarge(what string, size, limit int) *memory.Error {
	return memory.Errorf(memory.TooLarge, "%s can take %s, and this is %s.", what, humanize.IBytes(uint64(limit)), humanize.IBytes(uint64(size)))
}

// checkName returns the name of a Block or client without the space around it.
func checkName(what, name string) (string, error) {
	name = strings.TrimSpace(name)
	unfit := func(r rune) bool {
		return !unicode.IsGraphic(r) && r != '\u200d' || r == utf8.RuneError || r == '<' || r == '>'
	}
	if strings.Trim(name, ".") == "" || utf8.RuneCountInString(name) > memory.MaxNameRunes || strings.ContainsFunc(name, unfit) {
		return "", memory.Errorf(memory.Invalid, "That cannot be the name of a %s.", what).
			WithHint("Use 1 to %d characters on one line, without < or >.", memory.MaxNameRunes)
	}
	if secretsOnly().text(name) != name {
		return "", memory.Errorf(memory.Invalid, "That name looks like a secret.").WithHint("Choose another.")
	}
	return name, nil
}

func clientName(name string) (string, error) {
	name, err := checkName("client", name)
	return memory.NameKey(name), err
}

// WithoutSecrets redacts a text that a door has to shorten before it can offer it.
func WithoutSecrets(text string) string { return secretsOnly().text(text) }
