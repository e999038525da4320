package tray

import (
	"context"
	"log"
	"reflect"
	"strconv"
	"sync"

	"fyne.io/systray"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/settings"
	"cairn/backend/wire"
	"cairn/desktop/host"
)

type menu struct {
	ctx     context.Context
	service *client.Client

	line, asking, quickAdd, active, pause, lock, unlock *systray.MenuItem

	mu    sync.Mutex
	shown view
	// blocks are in the order of shown.blocks. Those left over are hidden.
	blocks []*systray.MenuItem
}

func newMenu(ctx context.Context, t *Tray) *menu {
	m := &menu{ctx: ctx, service: t.service}
	show := func(choice string) func() { return func() { t.app.Show(choice) } }
	m.line = systray.AddMenuItem("", "")
	m.line.Disable()
	m.asking = onClick(systray.AddMenuItem("", ""), show("#/clients"))
	systray.AddSeparator()
	m.quickAdd = onClick(systray.AddMenuItem("Quick Add…", ""), show("quick-add"))
	m.active = systray.AddMenuItem("", "")
	m.pause = onClick(systray.AddMenuItemCheckbox("Pause Capture", "", false), m.togglePause)
	m.lock = onClick(systray.AddMenuItem("Lock", ""), func() { change(m, api.Lock, wire.Nothing{}) })
	m.unlock = onClick(systray.AddMenuItem("Unlock…", ""), show(""))
	systray.AddSeparator()
	onClick(systray.AddMenuItem("Open Cairn", ""), show(""))
	onClick(systray.AddMenuItem("Quit", ""), t.app.Quit)
	m.show(viewWithoutService(host.State{Phase: host.Starting}))
	return m
}

func onClick(item *systray.MenuItem, action func()) *systray.MenuItem {
	go func() {
		for range item.ClickedCh {
			action()
		}
	}()
	return item
}

func either(first bool, do, otherwise func()) {
	if !first {
		do = otherwise
	}
	do()
}

// show changes nothing when nothing has changed: some desktops close a menu that is redrawn.
func (m *menu) show(v view) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if reflect.DeepEqual(v, m.shown) {
		return
	}
	if v.icon != m.shown.icon {
		setIcon(v.icon)
	}
	m.shown = v
	systray.SetTooltip("Cairn: " + v.line)
	m.asking.SetTitle(literal(v.asking))
	either(v.asking != "", m.asking.Show, m.asking.Hide)
	for _, item := range []*systray.MenuItem{m.quickAdd, m.active, m.pause, m.lock} {
		either(v.serving, item.Enable, item.Disable)
	}
	either(v.paused, m.pause.Check, m.pause.Uncheck)
	either(v.locked, m.lock.Hide, m.lock.Show)
	either(v.locked, m.unlock.Show, m.unlock.Hide)
	m.showBlocks(v)
	m.line.SetTitle(v.line)
}

func (m *menu) showBlocks(v view) {
	for i := len(m.blocks); i < len(v.blocks); i++ {
		m.blocks = append(m.blocks, onClick(m.active.AddSubMenuItemCheckbox("", "", false), func() { m.activate(i) }))
	}
	title := "Active Block"
	for i, item := range m.blocks {
		if i >= len(v.blocks) {
			item.SetTitle("") // a locked vault's names must not stay in the panel
			item.Hide()
			continue
		}
		item.SetTitle(literal(v.blocks[i].name))
		either(v.blocks[i].active, item.Check, item.Uncheck)
		item.Show()
		if v.blocks[i].active {
			title += ": " + literal(v.blocks[i].name)
		}
	}
	m.active.SetTitle(title)
}

func (m *menu) current() view {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.shown
}

func (m *menu) activate(i int) {
	if blocks := m.current().blocks; i < len(blocks) {
		change(m, api.UpdateBlock, wire.UpdateBlockRequest{Target: wire.Target{Ref: string(blocks[i].id)}, Active: true})
	}
}

func (m *menu) togglePause() {
	change(m, api.Set, wire.SetRequest{Target: wire.Target{Ref: settings.PausedKey}, Value: strconv.FormatBool(!m.current().paused)})
}

// change leaves the menu alone: it shows the outcome when the service reports it.
func change[Req, Res any](m *menu, route api.Route[Req, Res], req Req) {
	if _, err := client.Call(m.ctx, m.service, route, req); err != nil {
		log.Printf("The tray's change was not made: %v", err)
	}
}
