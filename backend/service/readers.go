package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
)

// A Reader is a client that can get a memory now, or has been given it.
type Reader struct {
	Client   string    `json:"client"`
	Right    string    `json:"right" enum:"none,read,write"`
	Reads    int       `json:"reads"`
	LastRead time.Time `json:"last_read,omitzero" required:"false"`
}

// ReaderList is the result of Readers.
type ReaderList struct {
	Readers []Reader `json:"readers"`
}

// Readers puts each client through the access check for a memory, and counts its reads. The latest to read come first.
func (s *Service) Readers(ctx context.Context, caller Caller, req Target) (ReaderList, error) {
	list := ReaderList{Readers: []Reader{}}
	s.saveAccessesFor(caller)
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		m, err := v.findMemory(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		reads, err := v.ReadsOf(m.ID)
		for _, client := range v.Clients {
			if theirs, refusal := v.viewFor(Caller{Client: client.Name}, v.Now()); refusal == nil && theirs.sees(m) && m.State != memory.Forgotten {
				list.Readers = append(list.Readers, Reader{client.Name, string(theirs.rights[m.BlockID]), reads[client.Name].Count, reads[client.Name].Last})
				delete(reads, client.Name)
			}
		}
		for client, past := range reads {
			list.Readers = append(list.Readers, Reader{client, "none", past.Count, past.Last})
		}
		return err
	})
	slices.SortFunc(list.Readers, func(a, b Reader) int { return cmp.Or(b.LastRead.Compare(a.LastRead), cmp.Compare(a.Client, b.Client)) })
	return list, err
}
