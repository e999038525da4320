package server

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"cairn/backend/api"
)

const portDescription = "A client's view of the user's memory, on a loopback port. Each request carries the client's token, " +
	"and reaches only the Blocks that the user has granted it. A failure is {code, message, hint}."

// Operations returns every operation of a document, in no order.
func Operations(document *huma.OpenAPI) (all []*huma.Operation) {
	for _, item := range document.Paths {
		all = append(all, item.Get, item.Post, item.Put, item.Patch, item.Delete)
	}
	return slices.DeleteFunc(all, func(op *huma.Operation) bool { return op == nil })
}

// PortOpenAPI returns the document that describes the routes of the HTTP port.
func PortOpenAPI() *huma.OpenAPI {
	whole := OpenAPI()
	schemas := whole.Components.Schemas
	document := &huma.OpenAPI{
		OpenAPI: whole.OpenAPI,
		Info:    &huma.Info{Title: whole.Info.Title, Version: whole.Info.Version, Description: portDescription},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
			"token": {Type: "http", Scheme: "bearer", Description: "From `cairn token create CLIENT`"},
		}},
		Security: []map[string][]string{{"token": {}}},
	}
	for _, op := range append(Operations(whole), streamOperations(schemas)...) {
		if i := slices.IndexFunc(api.OnPort, func(r api.PortRoute) bool { return r.ID == op.OperationID }); i >= 0 {
			op.Summary = api.OnPort[i].Summary
			document.AddOperation(op)
		}
	}
	used := map[string]bool{}
	markSchemas(document.Paths, schemas, used)
	maps.DeleteFunc(schemas.Map(), func(name string, _ *huma.Schema) bool { return !used[name] })
	return document
}

var schemaRef = regexp.MustCompile(`"#/components/schemas/([^"]+)"`)

// markSchemas notes the schemas that a part of a document refers to, however indirectly.
func markSchemas(part any, schemas huma.Registry, used map[string]bool) {
	encoded, _ := json.Marshal(part) // any part of a document can be encoded
	for _, ref := range schemaRef.FindAllSubmatch(encoded, -1) {
		if name := string(ref[1]); !used[name] {
			used[name] = true
			markSchemas(schemas.Map()[name], schemas, used)
		}
	}
}
