// Command notices prints the licences of all that a package of Cairn holds. It fails if one cannot be found.
//
//	go run ./build/notices [-os OS] [-arch ARCH] [-tags TAGS] [FILE...]
//
// Each FILE is a further licence, named after what it covers.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/build/golist"
)

// bundleList is written by Vite, from the modules that went into the interface.
const bundleList = "frontend/dist/licences.json"

// A notice is one licence file, and what it covers.
type notice struct{ Name, Version, Text string }

func main() {
	target := golist.Flags()
	flag.Parse()
	notices, err := gather(*target, bundleList, flag.Args())
	if err == nil {
		_, err = os.Stdout.WriteString(render(notices))
	}
	if err != nil {
		log.Fatal("notices: ", err)
	}
}

func gather(target golist.Target, bundle string, files []string) ([]notice, error) {
	packages, err := target.List("cairn", "cairn/backend/cmd/cairn")
	if err != nil {
		return nil, err
	}
	notices, err := ofPackages(packages)
	if err != nil {
		return nil, err
	}
	var bundled []notice
	list, err := os.ReadFile(bundle)
	if err == nil {
		err = json.Unmarshal(list, &bundled)
	}
	if err != nil {
		return nil, fmt.Errorf("the interface's licences (`make ui` lists them): %w", err)
	}
	notices = slices.Concat(unpackaged, notices, bundled)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		notices = append(notices, notice{Name: filepath.Base(file), Text: string(text)})
	}
	if i := slices.IndexFunc(notices, func(n notice) bool { return strings.TrimSpace(n.Text) == "" }); i >= 0 {
		return nil, fmt.Errorf("the licence of %s is missing", notices[i].Name)
	}
	return notices, nil
}

// render prints each text once, under the names of all that it covers.
func render(notices []notice) string {
	var texts []string
	covered := map[string][]string{}
	for _, n := range notices {
		text := strings.Trim(strings.ReplaceAll(n.Text, "\r\n", "\n"), "\n")
		if covered[text] == nil {
			texts = append(texts, text)
		}
		covered[text] = append(covered[text], strings.TrimSpace(n.Name+" "+n.Version))
	}
	var out strings.Builder
	out.WriteString("Cairn includes the following software, under these licences.\n")
	rule := strings.Repeat("=", 80)
	for _, text := range texts {
		fmt.Fprintf(&out, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, strings.Join(covered[text], "\n"), text)
	}
	return out.String()
}
