package vault

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const maxFilesListed = 200

// findOutOfReach works out where else what is erased has been.
func (p *Plan) findOutOfReach() error {
	given, accessErr := p.accessesOfErased()
	clients := set[string]{}
	for _, access := range given {
		clients[access.Client] = true
	}
	for actor := range p.writers {
		if name, ok := strings.CutPrefix(actor, string(memory.ClientActor(""))); ok {
			clients[name] = true
		}
	}
	files, err := p.sourceFiles()
	if over := len(files) - maxFilesListed; over > 0 {
		files = append(files[:maxFilesListed], fmt.Sprintf("and %d more", over))
	}
	if aside := filepath.Join(p.vault.dir, setAsideName); exists(aside) {
		files = append(files, aside+", which holds an earlier vault")
	}
	p.OutOfReach.GivenTo, p.OutOfReach.Files = clients.sorted(), files
	if err := cmp.Or(accessErr, err); err != nil {
		return err
	}
	return p.findSharedBlocks()
}

// findSharedBlocks names the Blocks from which some of what is erased has travelled.
func (p *Plan) findSharedBlocks() error {
	names := set[string]{}
	if shared, err := scalar[bool](p.tx, "SELECT 1 FROM shares"); err != nil || !shared {
		return err
	}
	for _, affected := range []map[memory.ID]memory.ID{p.Memories, p.MemoriesCut, p.Messages, p.MessagesCut} {
		for id, block := range affected {
			name, err := scalar[string](p.tx, `SELECT name FROM blocks WHERE id = ?1 AND (
				EXISTS (SELECT 1 FROM share_records WHERE block = ?1 AND subject = ?2)
					OR EXISTS (SELECT 1 FROM share_records WHERE id = ?2 AND +block = ?1))`, block, id)
			if err != nil {
				return err
			}
			names[name] = true
		}
	}
	delete(names, "")
	p.OutOfReach.Shared = names.sorted()
	return nil
}

// CountForMembers counts the Memories that other members lose too, and those that they keep. A memory is erased for all by
// its owner, or by an admin who is not just erasing their copy of the Block.
func (p *Plan) CountForMembers() (lost, kept int, err error) {
	if len(p.OutOfReach.Shared) == 0 {
		return 0, 0, nil
	}
	for id, block := range p.Memories {
		final, err := column[bool](p.tx, `SELECT r.owner = s.name OR s.role = ?3 AND ?4 FROM share_records r JOIN shares s USING (block)
			WHERE r.block = ?1 AND r.subject = ?2 AND r.line != '' AND r.owner != '' LIMIT 1`,
			block, id, memory.AdminRole, p.order.kind != memory.OfBlock)
		switch {
		case err != nil:
			return 0, 0, err
		case slices.Contains(final, true):
			lost++
		default:
			kept += len(final)
		}
	}
	return lost, kept, nil
}

func (p *Plan) accessesOfErased() ([]schema.NumberedAccess, error) {
	all, err := p.tx.Accesses(schema.AccessFilter{}, -1)
	return slices.DeleteFunc(all, func(a schema.NumberedAccess) bool {
		return !slices.ContainsFunc(a.Items, p.Takes)
	}), err
}

// sourceFiles returns the files that are named after an affected conversation or that a note came from, and
// then what was ingested in each run that none of those is from.
func (p *Plan) sourceFiles() ([]string, error) {
	paths, pathsErr := column[string](p.tx, "SELECT DISTINCT path FROM file_marks")
	runs, err := p.tx.Ingests()
	names := set[string]{}
	for id := range p.untitled {
		names[p.homes[id].Key] = true
	}
	files := set[string]{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if names[name] || names[name[max(0, len(name)-fullIDLength):]] || p.sources[path] {
			files[path] = true
		}
	}
	exact := files.sorted()
	for _, run := range runs {
		if p.runs[run.ID] && !slices.ContainsFunc(exact, func(path string) bool {
			return run.Automatic || strings.HasPrefix(path, run.Label)
		}) {
			files[run.Label] = run.Label != ""
		}
	}
	delete(files, "")
	return files.sorted(), cmp.Or(pathsErr, err)
}
