package wire

// A SettingInfo is one setting with its value.
type SettingInfo struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

// SettingList is the result of Settings and Set.
type SettingList struct {
	Settings []SettingInfo `json:"settings"`
}

// Find returns the setting with this key.
func (l SettingList) Find(key string) (SettingInfo, error) {
	keys := make([]string, len(l.Settings))
	for i, info := range l.Settings {
		if keys[i] = info.Key; info.Key == key {
			return info, nil
		}
	}
	return SettingInfo{}, OneOf("setting", key, keys...)
}

// A SetRequest sets the target setting, of a Block if one is named.
type SetRequest struct {
	Target
	Value string `json:"value"`
	Block string `json:"block,omitempty"`
}
