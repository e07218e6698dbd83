package main

import (
	"flag"
	"log"

	tea "charm.land/bubbletea/v2"

	"example.com/bubbletea/menu"
)

var inline = flag.Bool("inline", false, "stay on the main screen")

type model struct{ menu.Menu }

func (*model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.Width, m.Height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		if msg.String() == "q" {
			return m, tea.Quit
		}
		if line := m.Press(msg.String()); line != "" {
			return m, tea.Println(line)
		}
	}
	return m, nil
}

func (m *model) View() tea.View {
	view := tea.NewView(m.Menu.View())
	if !*inline {
		view.AltScreen = true
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func main() {
	flag.Parse()
	if _, err := tea.NewProgram(new(model)).Run(); err != nil {
		log.Fatal(err)
	}
}
