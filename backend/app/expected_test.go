package app

import "cairn/backend/settings"

// The limits that the features are expected to keep.
const (
	growthSteps, timelineBars        = 60, 60
	entryBytes                       = 1200
	outlineEntities, outlineMemories = 60, 160
	extractAfterMessages             = 10
	curatorPriority                  = -1
	// grown is how many times the longest text a received one may be.
	grown = 2
)

// The words that they are expected to store or to answer with.
const (
	endpointUntested, endpointUnfit, endpointFailing = "untested", "unfit", "failing"
	loadJob, loadChatJob                             = "load-model", "load-chat"
	memberRemoved                                    = "removed"
	oldRules                                         = "rules"
)

// portableSettings are expected to travel in a bundle.
var portableSettings = []*settings.Setting{
	settings.ActiveBlock, settings.Budget, settings.HookBudget, settings.Appearance, settings.CuratorDays, settings.Duplicates, settings.AutoLink, settings.StrengthDays,
}
