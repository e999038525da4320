package service

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"cairn/backend/bundle"
	"cairn/backend/memory"
	"cairn/backend/version"
)

// portableSettings neither run nor send anything, and name nothing on one machine. No other is exported or imported.
var portableSettings = []*setting{
	activeSetting, budgetSetting, hookBudgetSetting, appearanceSetting, daysSetting, duplicatesSetting, autoLinkSetting, strengthSetting,
}

// An ExportRequest asks for the whole vault, unless it narrows it.
type ExportRequest struct {
	// Format defaults to zip.
	Format bundle.Format `json:"format,omitempty"`
	Blocks []string      `json:"blocks,omitempty"`
	// User is that of a memory's scope, and the speaker of a message.
	User       string              `json:"user,omitempty"`
	Since      time.Time           `json:"since,omitzero"`
	Until      time.Time           `json:"until,omitzero"`
	Visibility []memory.Visibility `json:"visibility,omitempty"`
	// Redact takes out personal data.
	Redact bool `json:"redact,omitempty"`
}

// Exported says what an export holds.
type Exported struct {
	Format bundle.Format `json:"format"`
	bundle.Tally
	NarrowedBy []string `json:"narrowed_by"`
	// Redacted counts what was taken out, by kind.
	Redacted map[string]int `json:"redacted"`
}

// An Export is one state of the vault, gathered in RAM and ready to be written.
type Export struct {
	Exported
	contents *bundle.Contents
}

// Write writes the export. It no longer needs the vault.
func (x *Export) Write(w io.Writer) error { return x.Format.Write(w, x.contents) }

// Export gathers what the request selects. Writes go on meanwhile.
func (s *Service) Export(ctx context.Context, caller Caller, req ExportRequest) (*Export, error) {
	c := &bundle.Contents{About: bundle.About{Cairn: version.Current().Number, Redacted: req.Redact, Echoes: true}}
	req.Format = cmp.Or(req.Format, bundle.Zip)
	var filter bundle.Filter
	s.saveAccessesFor(caller)
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) (err error) {
		if filter, err = v.exportFilter(req); err != nil {
			return err
		}
		wanted := filter.Blocks
		for i := 0; i < len(v.Blocks) && len(filter.Blocks) == 0; i++ {
			wanted = append(wanted, v.Blocks[i].ID)
		}
		c.Records, err = v.RecordsOf(wanted)
		c.CreatedAt, c.Settings = v.Now(), v.portableSettings()
		return err
	})
	if err != nil {
		return nil, err
	}
	for i := range c.Blocks {
		c.Blocks[i].Endpoint = false
	}
	c.Narrow(filter)
	in := &intake{policy: memory.RedactPersonal, namesToo: true, removed: map[string]int{}}
	if req.Redact {
		err = in.contents(c)
		c.Tidy()
	}
	return &Export{Exported{req.Format, c.Tally(req.Format), orEmpty(c.NarrowedBy), in.removed}, c}, err
}

func (v *view) exportFilter(req ExportRequest) (bundle.Filter, error) {
	filter := bundle.Filter{User: strings.TrimSpace(req.User), Since: req.Since, Until: req.Until, Visibility: req.Visibility}
	err := oneOf("format", req.Format, bundle.Zip, bundle.Markdown, bundle.CSV)
	for _, tier := range req.Visibility {
		err = firstError(err, oneOf("visibility", tier, memory.Private, memory.Shared, memory.Org, memory.Public))
	}
	if req.User != "" && filter.User == "" {
		err = memory.Errorf(memory.Invalid, "The user's name is blank.").WithHint("Name a user, or leave it out to export everyone's.")
	}
	if !req.Until.IsZero() && req.Until.Before(req.Since) {
		err = memory.Errorf(memory.Invalid, "The period ends before it begins.").WithHint("Swap the two dates.")
	}
	for i := 0; i < len(req.Blocks) && err == nil; i++ {
		var block *memory.Block
		if block, err = v.required(req.Blocks[i], memory.Read); err == nil && !slices.Contains(filter.Blocks, block.ID) {
			filter.Blocks = append(filter.Blocks, block.ID)
		}
	}
	return filter, err
}

func (c *catalog) portableSettings() (set []memory.Setting) {
	for _, known := range portableSettings {
		if value := c.Settings[known.key]; value != "" {
			set = append(set, memory.Setting{Key: known.key, Value: value})
		}
	}
	return set
}
