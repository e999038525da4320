package formats

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// unflatten finds the folder that a client named by turning its path's punctuation into dashes. The
// name alone cannot say, so it looks on disk, and returns "" unless exactly one folder fits.
func (f *File) unflatten(name string) string {
	if !f.Local {
		return ""
	}
	if folder, known := f.folders[name]; known {
		return folder
	}
	root, rest := "/", flatten(name)
	if drive, after, found := strings.Cut(rest, "-"); runtime.GOOS == "windows" && found {
		root, rest = drive+`:\`, after
	}
	folder := ""
	if fits := foldersNamed(root, rest); len(fits) == 1 {
		folder = fits[0]
	}
	if f.folders == nil {
		f.folders = map[string]string{}
	}
	f.folders[name] = folder
	return folder
}

func foldersNamed(dir, flat string) (fits []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, path := flatten(entry.Name()), filepath.Join(dir, entry.Name())
		if name == "" || !entry.IsDir() && entry.Type()&os.ModeSymlink == 0 {
			continue
		}
		if name == flat {
			fits = append(fits, path)
		} else if rest, found := strings.CutPrefix(flat, name+"-"); found {
			fits = append(fits, foldersNamed(path, rest)...)
		}
	}
	return fits
}

// flatten keeps the ASCII letters and digits, with one dash for each gap. Clients differ on runs of dashes.
func flatten(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}), "-")
}
