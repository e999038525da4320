package wire

import "cairn/backend/memory"

// An ErasedItem is a memory or a message that an erasure bears on.
type ErasedItem struct {
	ID    memory.ID   `json:"id"`
	Kind  memory.Kind `json:"kind" enum:"memory,message"`
	Block string      `json:"block"`
	// Text is an excerpt. It is only in a preview.
	Text string `json:"text,omitempty"`
	// Cut says that it stays, less some words.
	Cut bool `json:"cut,omitempty"`
}

// Spared is what has the same words as an erasure's target and stays: another memory, one in another Block, or a longer word.
type Spared struct {
	Count int          `json:"count"`
	Items []ErasedItem `json:"items"`
}

// Beside is what an erasure offers to take as well.
type Beside struct {
	Echoes ErasedEchoes `json:"echoes"`
	// NameParts is for a person. To erase one too, give it as an alias.
	NameParts []NamePart `json:"name_parts,omitempty"`
}

// An ErasurePreview says what Erase would do.
type ErasurePreview struct {
	Kind memory.ErasureKind `json:"kind" enum:"memory,message,conversation,source,block,person,phrase"`
	// Phrases are the names or phrases that are looked for.
	Phrases []string            `json:"phrases,omitempty"`
	Erased  memory.ErasedCounts `json:"erased"`
	// Items are the first few of what would go or be cut.
	Items      []ErasedItem      `json:"items"`
	Spared     Spared            `json:"spared"`
	OutOfReach memory.OutOfReach `json:"out_of_reach"`
	// ForMembers counts the shared memories that every member loses too, and LeftToMembers those of others, which they keep.
	ForMembers    int `json:"for_members,omitempty"`
	LeftToMembers int `json:"left_to_members,omitempty"`
	Beside
}

// ErasureDone is the result of Erase.
type ErasureDone struct {
	memory.Receipt
	Spared Spared `json:"spared"`
	Beside
	// Problem says why free pages or copies have not been cleared yet. The service tries again by itself.
	Problem string `json:"problem,omitempty"`
}

// ReceiptList is the result of Erasures.
type ReceiptList struct {
	Erasures []memory.Receipt `json:"erasures"`
}

// ErasedEchoes are what may say the same as an erasure's target in other words. Erasure destroys only what surely does.
type ErasedEchoes struct {
	// Forgotten probably say it, and are forgotten. Possible stay as they are.
	Forgotten []Echo `json:"forgotten"`
	Possible  []Echo `json:"possible"`
}

// An ExpiryRequest asks what a limit on the target Block would take.
type ExpiryRequest struct {
	Target
	Days int `query:"days"`
}

// Expiring is the result of PreviewExpiry.
type Expiring struct {
	Messages int `json:"messages"`
}

// A NamePart is one word of a person's name, with the places where it stands without the rest.
type NamePart struct {
	Name string `json:"name"`
	// SamePerson says that it is never an ordinary word there, nor part of another name.
	SamePerson bool `json:"same_person"`
	Spared
}

// An EraseRequest says what to erase. It travels in a body, never in an address.
type EraseRequest struct {
	// Kind memory also takes the id of a message.
	Kind memory.ErasureKind `json:"kind" enum:"memory,message,conversation,source,block,person,phrase"`
	// Target is an id, a Block's name, a source's name or path, a person's name, or the phrase.
	Target string `json:"target"`
	// Aliases are more names of the person, or more phrases.
	Aliases []string `json:"aliases,omitempty"`
	// InsideWords finds a name or a phrase inside longer words too.
	InsideWords bool `json:"inside_words,omitempty"`
	// Also are ids from the preview's echoes, which are then erased too.
	Also []string `json:"also,omitempty"`
}
