package main

import (
	"flag"
	"log"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/bubbletea/menu"
)

var inline = flag.Bool("inline", false, "stay on the main screen")

type model struct{ menu.Menu }

func (*model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.Width, m.Height = msg.Width, msg.Height
	case tea.KeyMsg:
		if msg.String() == "q" {
			return m, tea.Quit
		}
		if line := m.Press(msg.String()); line != "" {
			return m, tea.Println(line)
		}
	}
	return m, nil
}

func main() {
	flag.Parse()
	var options []tea.ProgramOption
	if !*inline {
		options = append(options, tea.WithAltScreen(), tea.WithMouseCellMotion())
	}
	if _, err := tea.NewProgram(new(model), options...).Run(); err != nil {
		log.Fatal(err)
	}
}
