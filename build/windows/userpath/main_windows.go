// Command userpath adds a folder to the user's PATH, or removes it, for the installer.
// NSIS's own strings hold 1,024 characters, and would cut a longer PATH short.
//
//	userpath add|remove FOLDER
package main

import (
	"errors"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/windows/registry"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: userpath add|remove FOLDER")
	}
	if err := change(os.Args[2], os.Args[1] == "add"); err != nil {
		log.Fatal("The PATH cannot be changed: ", err)
	}
}

func change(folder string, add bool) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	path, _, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	var entries []string
	if path != "" {
		entries = strings.Split(path, ";")
	}
	isFolder := func(entry string) bool { return strings.EqualFold(strings.TrimSuffix(entry, `\`), folder) }
	switch {
	case slices.ContainsFunc(entries, isFolder) == add:
		return nil
	case add:
		entries = append(entries, folder)
	default:
		entries = slices.DeleteFunc(entries, isFolder)
	}
	return key.SetExpandStringValue("Path", strings.Join(entries, ";"))
}
