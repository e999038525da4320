package app

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cairn/backend/bundle"
	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) export(req wire.ExportRequest) []byte {
	r.t.Helper()
	var file bytes.Buffer
	check(r.t, must(r.Export(r.ctx, wire.Owner(), req))(r.t).Write(&file))
	return file.Bytes()
}

func (r *rig) tryImport(file []byte, opts wire.ImportOptions) (wire.Imported, error) {
	return r.Import(r.ctx, wire.Owner(), opts, func() (*bundle.Contents, error) { return bundle.Read(bytes.NewReader(file), int64(len(file))) })
}

// imports also checks that a dry run says the same and changes nothing, and that a second import changes nothing.
func (r *rig) imports(file []byte, mode wire.ImportMode) wire.Imported {
	r.t.Helper()
	before := r.sequence()
	rehearsed := must(r.tryImport(file, wire.ImportOptions{Mode: mode, DryRun: true}))(r.t)
	if r.sequence() != before {
		r.t.Error("a dry run changed the vault")
	}
	done := must(r.tryImport(file, wire.ImportOptions{Mode: mode}))(r.t)
	if rehearsed.ImportCounts != done.ImportCounts {
		r.t.Errorf("the dry run said %+v, and the import %+v", rehearsed.ImportCounts, done.ImportCounts)
	}
	before = r.sequence()
	if again := must(r.tryImport(file, wire.ImportOptions{Mode: mode}))(r.t); again.Changes() || r.sequence() != before {
		r.t.Errorf("a second import made %d changes: %+v", r.sequence()-before, again.ImportCounts)
	}
	return done
}

func (r *rig) sequence() (n int64) {
	r.t.Helper()
	check(r.t, r.Inspect(r.ctx, func(tx *core.FullReader) (err error) {
		n, err = tx.Sequence()
		return err
	}))
	return n
}

// records gives a line for every record, but for what each vault keeps to itself.
func (r *rig) records() (lines []string) {
	r.t.Helper()
	var all memory.Records
	check(r.t, r.Inspect(r.ctx, func(v *core.FullReader) (err error) {
		var blocks []memory.ID
		for _, b := range v.Blocks {
			blocks = append(blocks, b.ID)
		}
		all, err = v.RecordsOf(blocks)
		all.Settings = nil
		for _, known := range portableSettings {
			if value := v.Settings[known.Key]; value != "" {
				all.Settings = append(all.Settings, memory.Setting{Key: known.Key, Value: value})
			}
		}
		return err
	}))
	all.IdentityKeys, all.Accesses, all.Receipts = nil, nil, nil
	for _, history := range all.Memories {
		for i := range history {
			if history[i].IsSealed() {
				history[i].Sealed = []byte("sealed")
			}
		}
	}
	for kind, list := range reflect.ValueOf(all).Fields() {
		for i := range list.Len() {
			lines = append(lines, fmt.Sprintf("%s %+v", kind.Name, list.Index(i)))
		}
	}
	slices.Sort(lines)
	return lines
}

func sameLines(t interface{ Errorf(string, ...any) }, got, want []string) {
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("missing: %s", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("extra: %s", line)
		}
	}
}

// unzipped returns the names and contents of a zip's files as one text, with the words of sealed memories decoded.
func unzipped(t *testing.T, file []byte) string {
	t.Helper()
	var all strings.Builder
	for _, f := range must(zip.NewReader(bytes.NewReader(file), int64(len(file))))(t).File {
		content := string(must(io.ReadAll(must(f.Open())(t)))(t))
		all.WriteString(f.Name + "\n" + content)
		for line := range strings.Lines(content) {
			var version struct{ Sealed []byte }
			_ = json.Unmarshal([]byte(line), &version)
			all.Write(version.Sealed)
		}
	}
	return all.String()
}

func holds(t *testing.T, text string, want bool, words ...string) {
	t.Helper()
	for _, word := range words {
		if at := strings.Index(strings.ToLower(text), strings.ToLower(word)); at >= 0 != want {
			t.Errorf("holding %q is not %t: %s", word, want, text[max(at-200, 0):min(at+100, len(text))])
		}
	}
}

// altered returns a bundle with a sound manifest, and whatever change makes of its records.
func altered(t *testing.T, file []byte, change func(*bundle.Contents)) []byte {
	t.Helper()
	c := must(bundle.Read(bytes.NewReader(file), int64(len(file))))(t)
	change(c)
	var out bytes.Buffer
	check(t, bundle.Zip.Write(&out, c))
	return out.Bytes()
}

func (r *rig) restrictTo(id memory.ID, access wire.MemoryAccess) {
	r.t.Helper()
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(id), MemoryAccess: access}))(r.t)
}

func (r *rig) sorted(block string) []string { return slices.Sorted(slices.Values(r.listed(block))) }
