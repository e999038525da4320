package loopback

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"cairn/backend/api"
	"cairn/backend/server"
)

// These two need no token: they are the same for every vault.
const (
	docsPath    = "/docs"
	openAPIPath = "/openapi.json"
)

// docsPolicy lets the page load and run nothing.
const docsPolicy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

//go:embed docs.html
var docsSource string

var docsTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(docsSource)) })

func serveOpenAPI(w http.ResponseWriter, r *http.Request) {
	document := *portDocument()
	document.Servers = []*huma.Server{{URL: "http://" + r.Host}}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(&document) // the caller has gone
}

type docsPage struct {
	URL, Description string
	Routes           []docsRoute
	Types            []docsObject
}

type docsRoute struct {
	*huma.Operation
	Params, Body []docsField
	// Note says what a stream sends.
	Note    string
	Answers []docsType
}

type docsObject struct {
	Name   string
	Fields []docsField
}

type docsField struct {
	Name     string
	Required bool
	Type     docsType
}

// A docsType reads as Text, followed by a link to the type named Link if there is one.
type docsType struct{ Text, Link string }

func serveDocs(w http.ResponseWriter, r *http.Request) {
	document := portDocument()
	schemas, operations := document.Components.Schemas, server.Operations(document)
	page := docsPage{URL: "http://" + r.Host, Description: document.Info.Description}
	shown := maps.Clone(schemas.Map())
	for _, listed := range api.OnPort {
		op := operations[slices.IndexFunc(operations, func(op *huma.Operation) bool { return op.OperationID == listed.ID })]
		route := describeRoute(op)
		if op.RequestBody != nil {
			body := op.RequestBody.Content["application/json"].Schema.Ref
			route.Body = fieldsOf(schemas.SchemaFromRef(body))
			delete(shown, path.Base(body))
		}
		page.Routes = append(page.Routes, route)
	}
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		page.Types = append(page.Types, docsObject{name, fieldsOf(shown[name])})
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", docsPolicy)
	_ = docsTemplate().Execute(w, page) // the caller has gone
}

func describeRoute(op *huma.Operation) docsRoute {
	route := docsRoute{Operation: op}
	for _, param := range op.Parameters {
		route.Params = append(route.Params, docsField{param.Name, param.Required, typeOf(param.Schema)})
	}
	success := op.Responses["200"]
	if stream := success.Content["text/event-stream"]; stream != nil {
		route.Note = strings.ReplaceAll(success.Description, "`", `"`)
		for _, data := range stream.Schema.AnyOf {
			route.Answers = append(route.Answers, typeOf(data))
		}
	} else {
		route.Answers = []docsType{typeOf(success.Content["application/json"].Schema)}
	}
	return route
}

// fieldsOf puts the required fields first.
func fieldsOf(object *huma.Schema) (fields []docsField) {
	for _, required := range []bool{true, false} {
		for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
			if slices.Contains(object.Required, name) == required {
				fields = append(fields, docsField{name, required, typeOf(object.Properties[name])})
			}
		}
	}
	return fields
}

func typeOf(schema *huma.Schema) docsType {
	within := func(container string, element *huma.Schema) docsType {
		inner := typeOf(element)
		return docsType{container + " of " + inner.Text, inner.Link}
	}
	switch values, isMap := schema.AdditionalProperties.(*huma.Schema); {
	case schema.Ref != "":
		return docsType{Link: path.Base(schema.Ref)}
	case schema.Items != nil:
		return within("list", schema.Items)
	case isMap:
		return within("map", values)
	case len(schema.Enum) > 0:
		return docsType{Text: strings.ReplaceAll(strings.Trim(fmt.Sprintf("%q", schema.Enum), "[]"), `" "`, `" | "`)}
	case schema.Format == "date-time":
		return docsType{Text: "time (RFC 3339)"}
	default:
		return docsType{Text: schema.Type}
	}
}
