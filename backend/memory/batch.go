package memory

import "time"

// A Batch is what readers found in a stretch of input. It is stored in one transaction.
type Batch struct {
	Transcripts []Transcript `json:"transcripts,omitempty"`
	Notes       []Note       `json:"notes,omitempty"`
	// Marks say how far each file is covered by this batch and those before it.
	Marks []FileMark `json:"marks,omitempty"`
}

// A Transcript is a conversation as a file gives it, or a consecutive piece of one.
type Transcript struct {
	// Format and Key together identify the conversation, the same in every copy and later version of the file.
	Format string `json:"format"`
	Key    string `json:"key"`
	// Title replaces the stored title unless it is empty.
	Title string `json:"title,omitempty"`
	// Folder is the project folder that the conversation took place in, if known.
	Folder string `json:"folder,omitempty"`
	Turns  []Turn `json:"turns,omitempty"`
	// Rewinds apply once the Turns are stored.
	Rewinds []Rewind `json:"rewinds,omitempty"`
}

// A Rewind takes back a turn, and those that followed it before a time. An earlier reading may have stored them.
type Rewind struct {
	// From is the Key of that turn.
	From   string    `json:"from"`
	Before time.Time `json:"before"`
}

// A Turn is one message of a Transcript.
type Turn struct {
	// ID is the id that the file gave, if any.
	ID string `json:"id,omitempty"`
	// Key identifies the turn among all conversations of its format, so that a second reading, a
	// grown file or a fork adds nothing twice. A known Key with longer text extends the stored
	// message; with other text it is stored beside it.
	Key     string `json:"key"`
	Role    Role   `json:"role"`
	Speaker string `json:"speaker,omitempty"`
	// Time is zero where the file gives none.
	Time time.Time `json:"time,omitzero"`
	Text string    `json:"text"`

	// Work says that Text is the steps that the assistant took, as package episode words them.
	Work bool `json:"work,omitempty"`
	// Request is the Key of the prompt that led to a turn which is not a plain message. What bars the prompt bars the turn.
	Request string `json:"request,omitempty"`
	Branch  string `json:"branch,omitempty"`
	// Folders are those, other than the Transcript's, in which the turn took place or changed a file.
	Folders []string `json:"folders,omitempty"`
}

// A Note is a finished memory from a file: a section of Markdown, a CSV row, another tool's export.
// Its text identifies it within a Block.
type Note struct {
	Format string `json:"format"`
	// Source names the file or export that held it, and ID is the id that it gave, if any.
	Source string `json:"source,omitempty"`
	ID     string `json:"id,omitempty"`
	Folder string `json:"folder,omitempty"`
	Text   string `json:"text"`
	// Author is User for what a person wrote, and Assistant for what a model saved.
	Author     Role              `json:"author"`
	Type       Type              `json:"type,omitempty"`
	State      State             `json:"state,omitempty"`
	Tags       []string          `json:"tags,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Confidence float64           `json:"confidence,omitempty"`
	Importance float64           `json:"importance,omitempty"`
	ValidFrom  time.Time         `json:"valid_from,omitzero"`
	ValidTo    time.Time         `json:"valid_to,omitzero"`
}

// A FileMark records how much of a file has been read, so that the next reading can skip it.
type FileMark struct {
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// Complete is set once the file, at this size and time, has been read to its end.
	Complete bool `json:"complete,omitempty"`
	// Notes says that it is a file of notes, whose sections replace those of earlier readings.
	Notes bool `json:"notes,omitempty"`
	// Resume is the reader's own note of where to go on. It holds no text of the file.
	Resume string `json:"resume,omitempty"`
}
