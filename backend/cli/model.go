package cli

import (
	"github.com/spf13/cobra"

	"cairn/backend/home"
	"cairn/backend/llm"
	"cairn/models"
)

// modelRow is the JSON of one model.
type modelRow struct {
	Name      string      `json:"name"`
	Kind      models.Kind `json:"kind"`
	Licence   string      `json:"licence"`
	Download  int64       `json:"download_bytes"`
	Installed bool        `json:"installed"`
	Path      string      `json:"path"`
}

func rowOf(store llm.Store, m models.Model) modelRow {
	return modelRow{m.Name, m.Kind, m.Licence, m.DownloadBytes(), store.Installed(m), store.Path(m)}
}

func modelStore() (llm.Store, error) {
	dir, err := home.Models()
	return llm.Store{Dir: dir}, err
}

func (a *app) model() *cobra.Command {
	list := func([]string) error {
		store, err := modelStore()
		if err != nil {
			return err
		}
		var rows []modelRow
		for _, m := range models.All() {
			rows = append(rows, rowOf(store, m))
		}
		return a.print(map[string]any{"models": rows}, func() {
			table(a, rows, "", "NAME\tKIND\tLICENCE\tDOWNLOAD\tINSTALLED", func(m modelRow) []any {
				return []any{m.Name, m.Kind, m.Licence, size(m.Download), mark(m.Installed, m.Path)}
			})
		})
	}
	return with(command("model", "List and fetch models.", cobra.NoArgs, list, "model", "model pull"),
		command("list", "List the models that Cairn can fetch.", cobra.NoArgs, list, "model list"),
		command("pull", "Fetch the embedder from Hugging Face, or repair it.\n\nAn interrupted download goes on where it stopped. A running service starts to use it by itself.",
			cobra.NoArgs, func([]string) error {
				row, err := a.pullEmbedder()
				if err != nil {
					return err
				}
				return a.print(row, func() { a.say("%s is installed at %s.", row.Name, row.Path) })
			}, "model pull"))
}

func (a *app) pullEmbedder() (modelRow, error) {
	store, err := modelStore()
	if err != nil {
		return modelRow{}, err
	}
	model, bar := models.DefaultEmbedder(), a.progress()
	defer bar.clear()
	err = store.Pull(a.ctx, model, func(p llm.Progress) { bar.update(model.Name+", "+p.Stage, p.Done, p.Total, size) })
	return rowOf(store, model), err
}
