package memory

import "strings"

// A Scope holds optional labels to filter by inside a Block.
type Scope struct {
	Org          string `json:"org,omitempty"`
	Project      string `json:"project,omitempty"`
	User         string `json:"user,omitempty"`
	Agent        string `json:"agent,omitempty"`
	Conversation string `json:"conversation,omitempty"`
}

func (s *Scope) fields() map[string]*string {
	return map[string]*string{"org": &s.Org, "project": &s.Project, "user": &s.User, "agent": &s.Agent, "conversation": &s.Conversation}
}

// Set reads one label, written as project=shop.
func (s *Scope) Set(typed string) error {
	label, value, _ := strings.Cut(typed, "=")
	field := s.fields()[NameKey(label)]
	if value = strings.TrimSpace(value); field == nil || value == "" {
		return Errorf(Invalid, "That is not a scope.").WithHint("Write it as project=shop, with one of org, project, user, agent or conversation.")
	}
	*field = value
	return nil
}

// Labels returns those that are set, by name.
func (s Scope) Labels() map[string]string {
	labels := map[string]string{}
	for name, value := range s.fields() {
		if *value != "" {
			labels[name] = *value
		}
	}
	return labels
}
