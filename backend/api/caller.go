package api

import (
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// callerHeader says who is asking, encoded like a query string. The socket lets in only the owner's
// account, so the header is believed; without it a request is nobody's.
const callerHeader = "Cairn-Caller"

// UnattendedHeader carries the mark of wire.Unattended.
const UnattendedHeader = "Cairn-Unattended"

// maxFolders bounds the work of applying project rules.
const maxFolders = 64

// SetCaller marks a request as caller's, whatever it was marked as before.
func SetCaller(header http.Header, caller wire.Caller) {
	values := url.Values{"owner": {"true"}}
	if !caller.IsOwner() {
		values = url.Values{"client": {caller.Client}, "using": {caller.Using}, "folder": caller.Folders}
	}
	header.Set(callerHeader, values.Encode())
}

// FoldersIn returns the folders that a client of the HTTP port says it works in.
func FoldersIn(query url.Values) ([]string, error) {
	folders := query["folder"]
	if len(folders) > maxFolders || slices.ContainsFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) }) {
		return nil, memory.Errorf(memory.Invalid, "The folder in the address is not valid.").
			WithHint("Give up to %d full paths.", maxFolders)
	}
	return folders, nil
}

// CallerOf reads who a request comes from. One that does not say is neither the owner nor any client.
func CallerOf(header http.Header) wire.Caller {
	values, err := url.ParseQuery(header.Get(callerHeader))
	switch {
	case err != nil || len(values["folder"]) > maxFolders:
		return wire.Caller{}
	case values.Has("client"):
		return wire.Caller{Client: values.Get("client"), Using: values.Get("using"), Folders: values["folder"]}
	case values.Get("owner") == "true":
		return wire.Owner()
	default:
		return wire.Caller{}
	}
}
