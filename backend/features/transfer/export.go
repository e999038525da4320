// Package transfer exports and imports bundles.
package transfer

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"cairn/backend/bundle"
	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/version"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.Store
	snapshots Snapshots
}

// New returns the Service of an open vault.
func New(store *core.Store, snapshots Snapshots) *Service {
	return &Service{Store: store, snapshots: snapshots}
}

// Snapshots keeps what an import is about to replace.
type Snapshots interface {
	TakeSnapshot(context.Context, wire.Caller, wire.Nothing) (wire.SnapshotTaken, error)
}

// portableSettings neither run nor send anything, and name nothing on one machine. No other is exported or imported.
var portableSettings = []*settings.Setting{
	settings.ActiveBlock, settings.Budget, settings.HookBudget, settings.Appearance,
	settings.CuratorDays, settings.Duplicates, settings.AutoLink, settings.StrengthDays,
}

// An Export is one state of the vault, gathered in RAM and ready to be written.
type Export struct {
	wire.Exported
	contents *bundle.Contents
}

// Write writes the export. It no longer needs the vault.
func (x *Export) Write(w io.Writer) error { return x.Format.Write(w, x.contents) }

// Export gathers what the request selects. Writes go on meanwhile.
func (s *Service) Export(ctx context.Context, caller wire.Caller, req wire.ExportRequest) (*Export, error) {
	c := &bundle.Contents{About: bundle.About{Cairn: version.Current().Number, Redacted: req.Redact, Echoes: true}}
	req.Format = cmp.Or(req.Format, bundle.Zip)
	var filter bundle.Filter
	s.SaveAccessesFor(caller)
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
		if filter, err = exportFilter(r.View, req); err != nil {
			return err
		}
		wanted := filter.Blocks
		for i := 0; i < len(r.Blocks) && len(filter.Blocks) == 0; i++ {
			wanted = append(wanted, r.Blocks[i].ID)
		}
		c.Records, err = r.RecordsOf(wanted)
		c.CreatedAt, c.Settings = r.Now(), portableValues(r.Catalog)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i := range c.Blocks {
		c.Blocks[i].Endpoint = false
	}
	c.Narrow(filter)
	in := &intake.Intake{Policy: memory.RedactPersonal, NamesToo: true, Removed: map[string]int{}}
	if req.Redact {
		err = in.Contents(c)
		c.Tidy()
	}
	done := wire.Exported{Format: req.Format, Tally: c.Tally(req.Format), NarrowedBy: lists.OrEmpty(c.NarrowedBy), Redacted: in.Removed}
	return &Export{done, c}, err
}

func exportFilter(v *access.View, req wire.ExportRequest) (bundle.Filter, error) {
	filter := bundle.Filter{User: strings.TrimSpace(req.User), Since: req.Since, Until: req.Until, Visibility: req.Visibility}
	err := wire.OneOf("format", req.Format, bundle.Zip, bundle.Markdown, bundle.CSV)
	for _, tier := range req.Visibility {
		err = lists.FirstError(err, wire.OneOf("visibility", tier, memory.Private, memory.Shared, memory.Org, memory.Public))
	}
	if req.User != "" && filter.User == "" {
		err = memory.Errorf(memory.Invalid, "The user's name is blank.").WithHint("Name a user, or leave it out to export everyone's.")
	}
	if !req.Until.IsZero() && req.Until.Before(req.Since) {
		err = memory.Errorf(memory.Invalid, "The period ends before it begins.").WithHint("Swap the two dates.")
	}
	err = lists.FirstError(err, lists.Each(req.Blocks, func(name string) error {
		block, err := v.NamedBlock(name, memory.Read)
		if err == nil && !slices.Contains(filter.Blocks, block.ID) {
			filter.Blocks = append(filter.Blocks, block.ID)
		}
		return err
	}))
	return filter, err
}

func portableValues(c *access.Catalog) (set []memory.Setting) {
	for _, known := range portableSettings {
		if value := c.Settings[known.Key]; value != "" {
			set = append(set, memory.Setting{Key: known.Key, Value: value})
		}
	}
	return set
}
