package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/home"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/service"
	"cairn/models"
)

// modelRow is the JSON of one model.
type modelRow struct {
	Name      string      `json:"name"`
	Kind      models.Kind `json:"kind"`
	Licence   string      `json:"licence"`
	Download  int64       `json:"download_bytes"`
	Memory    int64       `json:"memory_bytes"`
	Installed bool        `json:"installed"`
	Path      string      `json:"path"`
	// Holder is the program that a model outside the catalogue belongs to.
	Holder string `json:"holder,omitempty"`
}

func rowOf(store llm.Store, m models.Model) modelRow {
	return modelRow{m.Name, m.Kind, m.Licence, m.DownloadBytes(), m.MemoryBytes, store.Installed(m), store.Path(m), ""}
}

func modelStore() (llm.Store, error) {
	dir, err := home.Models()
	return llm.Store{Dir: dir}, err
}

// knownModels returns the catalogue, and then what Ollama and LM Studio hold.
func knownModels() ([]modelRow, error) {
	store, err := modelStore()
	var rows []modelRow
	for _, m := range models.All() {
		rows = append(rows, rowOf(store, m))
	}
	if user, err := os.UserHomeDir(); err == nil {
		for _, found := range llm.FindElsewhere(user, os.Getenv) {
			rows = append(rows, modelRow{Name: found.Name, Kind: models.Chat, Memory: found.Bytes, Installed: true, Path: found.Path, Holder: found.Holder})
		}
	}
	return rows, err
}

func modelNames() (names []string) {
	rows, _ := knownModels()
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names
}

// findChatModel returns the installed chat model with this name or path.
func findChatModel(name string) (modelRow, error) {
	rows, err := knownModels()
	i := slices.IndexFunc(rows, func(row modelRow) bool { return row.Kind == models.Chat && strings.EqualFold(row.Name, name) })
	switch _, statErr := os.Stat(name); {
	case err != nil:
		return modelRow{}, err
	case i >= 0 && !rows[i].Installed:
		return modelRow{}, memory.Errorf(memory.NotFound, "%s is not installed.", rows[i].Name).WithHint("Run `cairn model pull %s`.", rows[i].Name)
	case i >= 0:
		return rows[i], nil
	case statErr != nil:
		return modelRow{}, memory.Errorf(memory.NotFound, "%q is neither a chat model nor a file.", name).WithHint("`cairn model list` shows the models.")
	}
	path, err := filepath.Abs(name)
	return modelRow{Name: filepath.Base(path), Kind: models.Chat, Installed: true, Path: path, Holder: "you"}, err
}

func catalogueModel(name string) (models.Model, error) {
	if m, ok := models.Find(name); ok {
		return m, nil
	}
	return models.Model{}, memory.Errorf(memory.NotFound, "The catalogue has no model named %q.", name).WithHint("`cairn model list` shows it.")
}

func (a *app) model() *cobra.Command {
	list := func([]string) error {
		rows, err := knownModels()
		if err != nil {
			return err
		}
		return a.print(map[string]any{"models": rows}, func() {
			table(a, rows, "", "NAME\tKIND\tLICENCE\tDOWNLOAD\tMEMORY\tINSTALLED", func(m modelRow) []any {
				return []any{m.Name, m.Kind, m.Licence, mark(m.Download > 0, size(m.Download)), size(m.Memory), mark(m.Installed, "yes") + mark(m.Holder != "", ", by "+m.Holder)}
			})
		})
	}
	return with(command("model", "List, fetch and choose models.", cobra.NoArgs, list, "model", "model pull "+models.DefaultChat().Name),
		command("list", "List the catalogue, and the models that Ollama or LM Studio hold.", cobra.NoArgs, list, "model list"),
		completing(command("pull [NAME]", `Fetch a model from Hugging Face, or repair it. Without a name, the embedder.

An interrupted download goes on where it stopped. A running service starts to use the model by itself.`,
			cobra.MaximumNArgs(1), a.pullNamed, "model pull", "model pull "+models.DefaultChat().Name), modelNames, nil),
		takingPaths(command("use NAME|FILE|auto", "Choose the curator's model.\n\nWith auto it is the largest of the catalogue that is installed.",
			cobra.ExactArgs(1), func(args []string) error { return a.useModel(args[0]) }, "model use "+models.DefaultChat().Name, "model use ~/models/my-model.gguf")),
		completing(command("remove NAME", "Delete a model of the catalogue from this machine.", cobra.ExactArgs(1), func(args []string) error {
			store, storeErr := modelStore()
			m, err := catalogueModel(args[0])
			if err = cmp.Or(storeErr, err); err == nil {
				err = store.Remove(m)
			}
			if err != nil {
				return err
			}
			return a.print(rowOf(store, m), func() { a.say("Removed %s.", m.Name) })
		}, "model remove "+models.DefaultChat().Name), modelNames, nil))
}

func (a *app) pullNamed(args []string) (err error) {
	m := models.DefaultEmbedder()
	if len(args) > 0 {
		if m, err = catalogueModel(args[0]); err != nil {
			return err
		}
	}
	row, err := a.pull(m)
	if err != nil {
		return err
	}
	return a.print(row, func() { a.say("%s is installed at %s.", row.Name, row.Path) })
}

func (a *app) pull(m models.Model) (modelRow, error) {
	store, err := modelStore()
	if err != nil {
		return modelRow{}, err
	}
	bar := a.progress()
	defer bar.clear()
	err = store.Pull(a.ctx, m, func(p llm.Progress) { bar.update(m.Name+", "+p.Stage, p.Done, p.Total, size) })
	return rowOf(store, m), err
}

func (a *app) useModel(name string) (err error) {
	row := modelRow{Name: name}
	if name != "auto" {
		if row, err = findChatModel(name); err != nil {
			return err
		}
	}
	value := row.Name
	if row.Holder != "" {
		value = row.Path
	}
	if err := a.setter(service.CuratorModelKey, value)(); err != nil {
		return err
	}
	return a.print(map[string]string{"model": value}, func() {
		a.say("The curator's model is %s. It takes a short self-test before its first job.", row.Name)
	})
}
