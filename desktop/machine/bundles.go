package machine

import (
	"net/http"
	"path/filepath"

	"cairn/backend/api"
	"cairn/backend/memory"
)

// withSecret hands the command a passphrase or an age identity in its environment,
// which other accounts cannot see as they can its arguments.
func (c *command) withSecret(secret string) {
	c.Env = append(c.Environ(), "CAIRN_BUNDLE_PASSPHRASE="+secret)
}

// An exportRequest has the flags of `cairn export`.
type exportRequest struct {
	// Path is where the window's dialog said to put it. Without one, the export is the answer.
	Path       string   `json:"path"`
	Format     string   `json:"format"`
	Blocks     []string `json:"blocks"`
	User       string   `json:"user"`
	Since      string   `json:"since"`
	Until      string   `json:"until"`
	Visibility string   `json:"visibility"`
	Redact     bool     `json:"redact"`
	Passphrase string   `json:"passphrase"`
	Recipient  string   `json:"recipient"`
}

func (req exportRequest) arguments() []string {
	args := []string{"export", "--not-empty"}
	for flag, value := range map[string]string{
		"format": req.Format, "user": req.User, "since": req.Since, "until": req.Until, "visibility": req.Visibility, "recipient": req.Recipient,
	} {
		if value != "" {
			args = append(args, "--"+flag+"="+value)
		}
	}
	for _, block := range req.Blocks {
		args = append(args, "--block="+block)
	}
	for flag, set := range map[string]bool{"--redact": req.Redact, "--passphrase": req.Passphrase != ""} {
		if set {
			args = append(args, flag)
		}
	}
	if req.Path == "" {
		return append(args, "-")
	}
	return append(args, "--", req.Path)
}

// export answers with the file or, if it was given a path, with the command's JSON.
func (m *machine) export(w http.ResponseWriter, r *http.Request) {
	var req exportRequest
	err := decode(r, &req)
	if err == nil && req.Path != "" && !filepath.IsAbs(req.Path) {
		err = memory.Errorf(memory.Invalid, "That is not a full path.").WithHint("Choose the place again.")
	}
	var c *command
	if err == nil {
		c, err = m.command(r.Context(), req.arguments()...)
	}
	if err == nil {
		c.withSecret(req.Passphrase)
		if ended := c.Run(); ended != nil {
			_, err = c.outcome(ended)
		}
	}
	if err != nil {
		api.WriteError(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = c.printed.WriteTo(w) // the page has gone
}

// bundleOptions make an importRequest one for `cairn import`.
type bundleOptions struct {
	Mode   string `json:"mode"`
	DryRun bool   `json:"dry_run"`
	Secret string `json:"secret"`
}

func (b *bundleOptions) arguments(path string) []string {
	args := []string{"import", "--mode=" + b.Mode}
	if b.DryRun {
		args = append(args, "--dry-run")
	}
	if path == "" {
		return append(args, "-")
	}
	return append(args, "--", path)
}
