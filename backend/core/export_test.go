package core

import "cairn/backend/memory"

const EventQueue = eventQueue

func (s *Store) PublishBlanks(n int) { s.events.publish(make([]happening, n)...) }

func (s *Store) NoteAccess(given memory.Access) { s.noteAccess(given) }
