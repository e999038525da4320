package index

import "cairn/backend/memory"

func ConversationOf(c *memory.Conversation) *Conversation {
	return &Conversation{ID: c.ID, Key: c.Key, Actor: c.Actor, Project: c.Project, Folder: c.Folder}
}
