package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/home"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
	"cairn/models"
)

func modelStore() (llm.Store, error) {
	dir, err := home.Models()
	return llm.Store{Dir: dir}, err
}

// knownModels returns the catalogue, and then what Ollama and LM Studio hold. It needs no vault.
func knownModels() (rows []wire.ModelInfo, err error) {
	store, err := modelStore()
	for _, m := range models.All() {
		rows = append(rows, modelhost.DescribeModel(store, m))
	}
	return append(rows, modelhost.ModelsElsewhere()...), err
}

func modelNames() []string {
	rows, _ := knownModels()
	return wordFor(rows, func(row wire.ModelInfo) string { return row.Name })
}

// findModel returns the installed model with this name, or else the chat model at this path.
func findModel(name string) (wire.ModelInfo, error) {
	rows, err := knownModels()
	if err != nil {
		return wire.ModelInfo{}, err
	}
	if i := slices.IndexFunc(rows, func(row wire.ModelInfo) bool { return strings.EqualFold(row.Name, name) }); i >= 0 {
		_, err := rows[i].Setting()
		return rows[i], err
	}
	if _, err := os.Stat(name); err != nil {
		return wire.ModelInfo{}, memory.Errorf(memory.NotFound, "%q is neither a model nor a file.", name).
			WithHint("`cairn model list` shows the models.")
	}
	path, err := filepath.Abs(name)
	return wire.ModelInfo{Name: filepath.Base(path), Kind: models.Chat, Installed: true, Path: path, Holder: "you"}, err
}

func findChatModel(name string) (wire.ModelInfo, error) {
	row, err := findModel(name)
	if row.Name != "" && row.Kind != models.Chat {
		return row, memory.Errorf(memory.Invalid, "%s is not a chat model.", row.Name).
			WithHint("`cairn model list` shows each model's kind.")
	}
	return row, err
}

func (a *app) model() *cobra.Command {
	var use bool
	pull := completing(command("pull [NAME]", `Fetch a model from Hugging Face, or repair it. Without a name, the default embedder.

An interrupted download goes on where it stopped. A running service notices the model by itself.`,
		cobra.MaximumNArgs(1), func(args []string) error { return a.pullNamed(args, use) },
		"model pull", "model pull "+models.DefaultReranker().Name, "model pull "+models.DefaultChat().Name+" --use"), modelNames, nil)
	pull.Flags().BoolVar(&use, "use", false, "choose the model once it has come")
	return with(command("model", "List, fetch and choose models.",
		cobra.NoArgs, a.listModels, "model", "model pull "+models.DefaultChat().Name),
		command("list", "List the catalogue, and the models that Ollama or LM Studio hold.", cobra.NoArgs, a.listModels, "model list"),
		pull,
		takingPaths(command("use NAME|FILE|auto", `Choose the embedder, or the curator's model.

After a change of embedder everything is embedded again in the background, and word search works meanwhile.
A file is taken for the curator's model. With auto that is the largest of the catalogue that is installed.`,
			cobra.ExactArgs(1), func(args []string) error { return a.useNamed(args[0]) },
			"model use "+models.DefaultEmbedder().Name, "model use "+models.DefaultChat().Name, "model use ~/models/my-model.gguf")),
		completing(command("remove NAME", "Delete a model of the catalogue from this machine.", cobra.ExactArgs(1), a.removeModel,
			"model remove "+models.DefaultChat().Name), modelNames, nil))
}

func (a *app) listModels([]string) error {
	rows, err := knownModels()
	if err != nil {
		return err
	}
	// Only the vault knows which are in use, and a list is no reason to open it.
	served, _ := client.Call(a.ctx, a.running(), api.Models, wire.Nothing{})
	for _, m := range served.Models {
		if i := slices.IndexFunc(rows, func(row wire.ModelInfo) bool { return row.Path == m.Path }); i >= 0 {
			rows[i] = m
		} else if m.InUse && m.Holder != "" {
			rows = append(rows, m)
		}
	}
	return a.print(wire.ModelList{Models: rows}, func() {
		table(a, rows, "", "NAME\tKIND\tLICENCE\tDOWNLOAD\tMEMORY\tINSTALLED", func(m wire.ModelInfo) []any {
			installed := mark(m.Installed, "yes") + mark(m.Holder != "", ", by "+m.Holder) + mark(m.InUse, ", in use")
			if m.Progress != nil {
				installed = m.Progress.Stage
			}
			return []any{m.Name, m.Kind, m.Licence, mark(m.DownloadBytes > 0, size(m.DownloadBytes)), size(m.MemoryBytes), installed}
		})
	})
}

func (a *app) removeModel(args []string) error {
	store, storeErr := modelStore()
	m, err := modelhost.CatalogueModel(args[0])
	if err = cmp.Or(storeErr, err); err == nil {
		err = store.Remove(m)
	}
	if err != nil {
		return err
	}
	return a.print(modelhost.DescribeModel(store, m), func() { a.say("Removed %s.", m.Name) })
}

func (a *app) pullNamed(args []string, use bool) (err error) {
	m := models.DefaultEmbedder()
	if len(args) > 0 {
		if m, err = modelhost.CatalogueModel(args[0]); err != nil {
			return err
		}
	}
	row, err := a.pull(m)
	if err == nil && use {
		_, err = a.useModel(row)
		row.InUse = true
	}
	if err != nil {
		return err
	}
	return a.print(row, func() {
		a.say("%s is installed at %s.", row.Name, row.Path)
		if use {
			a.sayChosen(row)
		} else if m.Kind == models.Embedder && !m.Default {
			a.say("`cairn model use %s` makes it the embedder.", row.Name)
		}
	})
}

func (a *app) pull(m models.Model) (wire.ModelInfo, error) {
	store, err := modelStore()
	if err != nil {
		return wire.ModelInfo{}, err
	}
	bar := a.progress()
	defer bar.clear()
	err = store.Pull(a.ctx, m, func(p llm.Progress) { bar.update(m.Name+", "+p.Stage, p.Done, p.Total, size) })
	return modelhost.DescribeModel(store, m), err
}

func (a *app) useNamed(name string) (err error) {
	row := wire.ModelInfo{Name: name, Kind: models.Chat, Installed: true}
	if name != "auto" {
		if row, err = findModel(name); err != nil {
			return err
		}
	}
	value, err := a.useModel(row)
	if err != nil {
		return err
	}
	return a.print(map[string]string{"model": value}, func() { a.sayChosen(row) })
}

func (a *app) useModel(row wire.ModelInfo) (value string, err error) {
	value, err = row.Setting()
	if key := settings.ModelKey(row.Kind); err == nil && key != "" {
		err = a.setter(key, value)()
	}
	return value, err
}

func (a *app) sayChosen(row wire.ModelInfo) {
	switch row.Kind {
	case models.Embedder:
		a.say("The embedder is %s. What another one embedded is embedded again in the background; `cairn wait` returns when that is done.",
			row.Name)
	case models.Reranker:
		a.say("`cairn recall --thorough` uses %s.", row.Name)
	default:
		a.say("The curator's model is %s. It takes a self-test before its first job.", row.Name)
	}
}
