package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/wire"
)

// workingFolder is "" if it is gone, and such a folder has no project.
func workingFolder() string {
	folder, _ := os.Getwd()
	return folder
}

func (a *app) handoff() *cobra.Command {
	var req wire.HandoffRequest
	cmd := command("handoff", `Say where the work in a project stands, as an AI tool is told at the start of a conversation.

It is for the repository that you are in and its branch, or else for the one that was worked in last.`,
		cobra.NoArgs, func([]string) error {
			req.Folder = workingFolder()
			return show(a, api.Handoff, req, func(found wire.HandedOff) {
				if found.Handoff == nil {
					a.say("No work is known there. `cairn projects` lists where some is, and `cairn setup` reads your history.")
				} else {
					a.say("%s", found.Context)
				}
			})
		}, "handoff", "handoff --project shop --branch main")
	cmd.Flags().StringVar(&req.Project, "project", "", "the project's `name` or folder")
	cmd.Flags().StringVar(&req.Branch, "branch", "", "the `name` of a branch (default: the one that is checked out)")
	return cmd
}

func (a *app) projects() *cobra.Command {
	return command("projects", "List the repositories that Cairn has conversations of.",
		cobra.NoArgs, shows(a, api.Repositories, &wire.Nothing{}, func(list wire.RepositoryList) {
			table(a, list.Repositories, "None yet. `cairn setup` reads your history.", "NAME\tLAST WORK\tCONVERSATIONS\tBLOCKS\tFOLDER",
				func(p wire.RepositoryInfo) []any {
					return []any{
						p.Name, day(p.LastTime), p.Conversations, strings.Join(p.Blocks, ", "), p.Root + mark(p.Missing, " (not here)"),
					}
				})
		}), "projects")
}

func (a *app) open() *cobra.Command {
	var req wire.OpenRequest
	cmd := command("open ID", "Print a memory or a message whole, and a message with what was said and done around it.",
		cobra.ExactArgs(1), shows(a, api.Open, &req, func(opened wire.Opened) { a.say("%s", opened.Context) }), "open 7d04e5c2")
	cmd.Flags().IntVar(&req.Page, "page", 0, "the page of a very long text")
	return cmd
}
