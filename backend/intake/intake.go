// Package intake is what every text passes before it is stored. It takes out secrets, applies a Block's policy on personal
// data, and holds texts to their limits.
package intake

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/redact"
	"cairn/backend/wire"
)

// privateKind is reported when a <private> passage, or Cairn's own output, was left out.
const privateKind = "private-passage"

// An Intake is the one entrance for text. Nothing is stored that has not been through it.
type Intake struct {
	Policy memory.PersonalData
	// Removed counts what was taken out, by kind.
	Removed map[string]int
	// refused lists the kinds of personal data that a strict Block found.
	refused []string
	// NamesToo applies the policy to paths and ids as well, and harmless are labels that have come through unchanged.
	NamesToo bool
	harmless map[string]bool
	// Trail is set for a turn of a conversation.
	Trail *redact.Trail
}

// For returns an intake under a Block's policy. Ask it for its Refusal once all texts have passed.
func For(block *memory.Block) *Intake {
	return &Intake{Policy: block.PersonalData, Removed: map[string]int{}}
}

// SecretsOnly is the intake for text that belongs to no Block, or must stay usable as a path or id.
func SecretsOnly() *Intake { return For(&memory.Block{PersonalData: memory.KeepPersonal}) }

// WithoutPrivate drops the elements that the writer marked as not to be kept.
func (in *Intake) WithoutPrivate(text string) string {
	text, dropped := redact.DropElements(text)
	if !dropped {
		return text
	}
	in.Removed[privateKind]++
	return strings.TrimSpace(text)
}

// Text returns a text as it may be stored, and counts what was removed.
func (in *Intake) Text(text string) string { return in.field("", text) }

// field is text for a value whose key may be what shows it to be secret.
func (in *Intake) field(key, value string) string {
	value = in.WithoutPrivate(memory.CleanText(value))
	opts := redact.Options{Personal: in.Policy != memory.KeepPersonal, Trail: in.Trail}
	var findings []redact.Finding
	if key == "" {
		value, findings = redact.Text(value, opts)
	} else {
		value, findings = redact.Field(key, value, opts)
	}
	for _, f := range findings {
		if !f.Personal || in.Policy != memory.RefusePersonal {
			in.Removed[f.Kind]++
		} else if !slices.Contains(in.refused, f.Kind) {
			in.refused = append(in.refused, f.Kind)
		}
	}
	return value
}

// Label is text for one short line, such as a title. It is cut only after redaction, which needs a key whole.
func (in *Intake) Label(text string) string {
	const cut = "…"
	text = strings.Join(strings.Fields(in.Text(memory.Head(text, 4*memory.MaxLabelBytes))), " ")
	if len(text) > memory.MaxLabelBytes {
		return memory.Head(text, memory.MaxLabelBytes-len(cut)) + cut
	}
	return text
}

// Statement is text for the body of a memory.
func (in *Intake) Statement(text string) (string, error) {
	if len(text) > memory.MaxMemoryBytes {
		return "", wire.TooLarge("A memory", len(text), memory.MaxMemoryBytes).
			WithHint("Split it, or save it as a file and use `cairn ingest`.")
	}
	if strings.TrimSpace(text) == "" {
		return "", memory.Errorf(memory.Invalid, "There is no text to remember.").
			WithHint("Give one statement, such as \"We chose Postgres for billing\".")
	}
	if redact.InDoubt(text) {
		return "", memory.Errorf(memory.Invalid,
			"Nothing was stored: the text has a <private> that is never closed, which would hide the rest of it.").
			WithHint("End what must not be stored with </private>, or put backticks around the tag if you only mention it.")
	}
	if text = in.Text(text); strings.TrimSpace(text) == "" {
		return "", memory.Errorf(memory.Invalid, "Nothing was stored: all of the text was marked <private>, or was Cairn's own output.").
			WithHint("Put what should be kept outside those tags.")
	}
	return text, nil
}

// Tags cleans each as a label, and refuses too many or too long.
func (in *Intake) Tags(tags []string) ([]string, error) {
	if len(tags) > memory.MaxTags {
		return nil, memory.Errorf(memory.TooLarge, "A memory can have %d tags, and %d were given.", memory.MaxTags, len(tags)).
			WithHint("Keep the most useful ones.")
	}
	var clean []string
	for _, tag := range tags {
		if tag = in.Label(tag); utf8.RuneCountInString(tag) > memory.MaxNameRunes {
			return nil, memory.Errorf(memory.TooLarge, "A tag can have %d characters.", memory.MaxNameRunes).
				WithHint("Put longer text in the memory itself.")
		}
		if tag != "" && !slices.Contains(clean, tag) {
			clean = append(clean, tag)
		}
	}
	return clean, nil
}

// Metadata cleans keys and values, and refuses more than memory.MaxMetadataBytes.
func (in *Intake) Metadata(metadata map[string]string) (map[string]string, error) {
	size := 0
	for key, value := range metadata {
		size += len(key) + len(value)
	}
	if size > memory.MaxMetadataBytes {
		return nil, wire.TooLarge("A memory's metadata", size, memory.MaxMetadataBytes).WithHint("Put longer text in the memory itself.")
	}
	clean := make(map[string]string, len(metadata))
	for key, value := range metadata {
		clean[in.Label(key)] = in.field(key, value)
	}
	return clean, nil
}

// Scope cleans each part as a label.
func (in *Intake) Scope(s memory.Scope) memory.Scope {
	return memory.Scope{
		Org: in.Label(s.Org), Project: in.Label(s.Project), User: in.Label(s.User),
		Agent: in.Label(s.Agent), Conversation: in.Label(s.Conversation),
	}
}

// Refusal returns the error of a strict Block that was offered personal data since the last call.
func (in *Intake) Refusal() error {
	kinds := strings.Join(in.refused, ", ")
	if in.refused = nil; kinds == "" {
		return nil
	}
	return memory.Errorf(memory.Invalid, "Nothing was stored: this Block refuses personal data, and the text holds some (%s).", kinds).
		WithHint("Leave it out, or use another Block.")
}

// Kinds tells the caller what was removed.
func (in *Intake) Kinds() []string { return slices.Sorted(maps.Keys(in.Removed)) }

// CheckName returns the name of a Block or client without the space around it.
func CheckName(what, name string) (string, error) {
	name = strings.TrimSpace(name)
	unfit := func(r rune) bool {
		return !unicode.IsGraphic(r) && r != '\u200d' || r == utf8.RuneError || r == '<' || r == '>'
	}
	if strings.Trim(name, ".") == "" || utf8.RuneCountInString(name) > memory.MaxNameRunes || strings.ContainsFunc(name, unfit) {
		return "", memory.Errorf(memory.Invalid, "That cannot be the name of a %s.", what).
			WithHint("Use 1 to %d characters on one line, without < or >.", memory.MaxNameRunes)
	}
	if SecretsOnly().Text(name) != name {
		return "", memory.Errorf(memory.Invalid, "That name looks like a secret.").WithHint("Choose another.")
	}
	return name, nil
}

// ClientName returns the form in which a client's name is stored and compared.
func ClientName(name string) (string, error) {
	name, err := CheckName("client", name)
	return memory.NameKey(name), err
}

// WithoutSecrets redacts a text that a door has to shorten before it can offer it.
func WithoutSecrets(text string) string { return SecretsOnly().Text(text) }

// OpenMemoryClient checks the names in an OpenMemory address, and returns the one that the client's grants are under.
func OpenMemoryClient(name, user string) (string, error) {
	_, nameErr := CheckName("client", name)
	_, userErr := CheckName("user", user)
	full, err := ClientName(memory.OpenMemoryPrefix + strings.TrimSpace(name))
	return full, lists.FirstError(nameErr, userErr, err)
}

// CheckNumbers refuses a confidence, importance or priority that is out of range.
func CheckNumbers(m *memory.Memory) error {
	return lists.FirstError(
		wire.InRange("confidence", m.Confidence, 0, 1),
		wire.InRange("importance", m.Importance, 0, 1),
		wire.InRange("priority", m.Priority, -memory.MaxPriority, memory.MaxPriority),
	)
}

// ApplyFields sets in m what a request gives. After an error m must not be stored.
func ApplyFields(m *memory.Memory, in *Intake, req wire.UpdateRequest) error {
	var textErr, typeErr, tagsErr, metadataErr error
	if req.Text != nil {
		m.Text, textErr = in.Statement(*req.Text)
	}
	if req.Type != nil {
		m.Type, typeErr = wire.ParseType(*req.Type)
	}
	if req.Tags != nil {
		m.Tags, tagsErr = in.Tags(*req.Tags)
	}
	if req.Metadata != nil {
		m.Metadata, metadataErr = in.Metadata(*req.Metadata)
	}
	if req.Label != nil {
		m.Label = in.Label(*req.Label)
	}
	if req.Scope != nil {
		m.Scope = in.Scope(*req.Scope)
	}
	if req.ExpiresAt != nil {
		m.ExpiresAt = memory.StoredTime(*req.ExpiresAt)
	}
	lists.SetIfGiven(&m.Confidence, req.Confidence)
	lists.SetIfGiven(&m.Importance, req.Importance)
	lists.SetIfGiven(&m.Pinned, req.Pinned)
	lists.SetIfGiven(&m.Core, req.Core)
	lists.SetIfGiven(&m.Priority, req.Priority)
	return lists.FirstError(in.Refusal(), textErr, typeErr, tagsErr, metadataErr, CheckNumbers(m))
}

// Readmit puts all of a stored memory's text through an intake.
func Readmit(m *memory.Memory, in *Intake) error {
	return ApplyFields(m, in, wire.UpdateRequest{Scope: &m.Scope, Text: &m.Text, Tags: &m.Tags, Metadata: &m.Metadata, Label: &m.Label})
}
