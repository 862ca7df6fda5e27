package ui

import (
	"context"
	"io"
)

// Icon is a line drawing on a 24-unit square, and a component: @ui.IconLock. It is decoration, so put words beside it.
type Icon string

// Render implements templ.Component. The zero Icon draws nothing.
func (i Icon) Render(_ context.Context, w io.Writer) error {
	if i == "" {
		return nil
	}
	for _, part := range [...]string{`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="`, string(i), `"/></svg>`} {
		if _, err := io.WriteString(w, part); err != nil {
			return err
		}
	}
	return nil
}

const (
	ring  Icon = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
	sheet Icon = "M6 3h8l5 5v13H6zM14 3v5h5"
	tray  Icon = "M4 15v5h16v-5"
)

// The icons.
const (
	IconActivity     Icon = "M3 12h4l3-8 4 16 3-8h4"
	IconAlert        Icon = "M12 3.5l9.5 16.5h-19zM12 10v4M12 17v.1"
	IconArchive      Icon = "M3 4h18v5H3zM5 9v11h14V9M10 13h4"
	IconArrowDown    Icon = "M12 5v14M6 13l6 6 6-6"
	IconArrowRight   Icon = "M5 12h14M13 6l6 6-6 6"
	IconArrowUp      Icon = "M12 19V5M6 11l6-6 6 6"
	IconBan               = ring + "M5.7 5.7l12.6 12.6"
	IconBell         Icon = "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zM10 21h4"
	IconBook         Icon = "M12 6C10 4 6 4 3 4.5v14c3-.5 7-.5 9 1.5 2-2 6-2 9-1.5v-14C18 4 14 4 12 6v14"
	IconBuilding     Icon = "M3 21V9l9-5 9 5v12M7 21v-9h10v9M7 15h10M7 18h10"
	IconCalendar     Icon = "M4 5h16v16H4zM4 10h16M8 3v4M16 3v4"
	IconCheck        Icon = "M5 12.5l4.5 4.5L19 7"
	IconCheckCircle       = ring + "M8 12.3l2.8 2.7L16 9.5"
	IconChevronDown  Icon = "M6 9l6 6 6-6"
	IconChevronRight Icon = "M9 6l6 6-6 6"
	IconChevrons     Icon = "M8 9l4-4 4 4M8 15l4 4 4-4"
	IconCircle            = ring
	IconClock             = ring + "M12 7v5l3 2"
	IconClose        Icon = "M6 6l12 12M18 6L6 18"
	IconCode         Icon = "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14"
	IconCopy         Icon = "M9 9h11v11H9zM5 15H4V4h11v1"
	IconDoor         Icon = "M4 21V4h16v17M4 9h16M4 13h16M4 17h16M2 21h20"
	IconDownload          = tray + "M12 4v11M7 10l5 5 5-5"
	IconEdit         Icon = "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4"
	IconFile              = sheet + "M9.5 13h6M9.5 17h6"
	IconFlag         Icon = "M5 21V4h14l-3 4.5 3 4.5H5"
	IconGate         Icon = "M4 4v17M20 4v17M4 8h16M4 18h16M9.3 8v10M14.7 8v10"
	IconGavel        Icon = "M13 3l8 8-4 4-8-8zM13 11l-9 9M14 21h7"
	IconGrid         Icon = "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z"
	IconHelp              = ring + "M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1-1.5 2M12 16.8v.1"
	IconHistory      Icon = "M4.5 9A8 8 0 1 1 4 13M4 4v5h5M12 8v4.5l3 1.5"
	IconHome         Icon = "M4 10l8-7 8 7v11h-5.5v-7h-5v7H4z"
	IconInfo              = ring + "M12 11v5M12 7.8v.1"
	IconKey          Icon = "M3 16a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M11 13l9-9M16.5 7.5l3 3"
	IconLink         Icon = "M9 15l6-6M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11"
	IconList         Icon = "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1"
	IconLock         Icon = "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4"
	IconMail         Icon = "M3 5h18v14H3zM3 6.5l9 7 9-7"
	IconMenu         Icon = "M4 6h16M4 12h16M4 18h16"
	IconMerge        Icon = "M6 21v-3l6-6 6 6v3M12 12V3M8 7l4-4 4 4"
	IconMinus        Icon = "M6 12h12"
	IconMoney        Icon = "M2 6h20v12H2zM9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M6 12v.1M18 12v.1"
	IconMore         Icon = "M4 12a1 1 0 1 0 2 0a1 1 0 1 0-2 0M11 12a1 1 0 1 0 2 0a1 1 0 1 0-2 0M18 12a1 1 0 1 0 2 0a1 1 0 1 0-2 0"
	IconNote         Icon = "M4 4h16v13h-9l-4 4v-4H4zM8 8.5h8M8 12.5h5"
	IconPause        Icon = "M8 5v14M16 5v14"
	IconPhone        Icon = "M7 2.5h10v19H7zM11 18h2"
	IconPin          Icon = "M12 21.5C7.5 17 5 13.5 5 10a7 7 0 0 1 14 0c0 3.5-2.5 7-7 11.5zM10 10a2 2 0 1 0 4 0a2 2 0 1 0-4 0"
	IconPlay         Icon = "M7 4l13 8-13 8z"
	IconPlug         Icon = "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4"
	IconPlus         Icon = "M12 5v14M5 12h14"
	IconPrint        Icon = "M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7z"
	IconRefresh      Icon = "M4 11a8 8 0 0 1 15-3M20 3.5V8h-4.5M20 13a8 8 0 0 1-15 3M4 20.5V16h4.5"
	IconSearch       Icon = "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5l5 5"
	IconShield       Icon = "M12 3l8 3v6c0 4-3 7.5-8 9.5C7 19.5 4 16 4 12V6zM9 12l2 2 4-4"
	IconSignOut      Icon = "M10 4H4v16h6M9 12h11M16 8l4 4-4 4"
	IconSliders      Icon = "M4 6h10M18 6h2M14 3.5v5M4 12h2M10 12h10M10 9.5v5M4 18h9M17 18h3M13 15.5v5"
	IconSwap         Icon = "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4"
	IconTrash        Icon = "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14"
	IconUndo         Icon = "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4"
	IconUnlock       Icon = "M5 11h14v10H5zM8 11V7a4 4 0 0 1 7.7-1.5"
	IconUpload            = tray + "M12 15V4M7 9l5-5 5 5"
	IconUser         Icon = "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 21c0-4 3-6 7.5-6s7.5 2 7.5 6"
	IconUsers        Icon = "M5.5 8a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M2.5 20c0-3.5 2.5-5.5 6.5-5.5s6.5 2 6.5 5.5M16 4.7a3.5 3.5 0 0 1 0 6.6M18.5 15c2 .8 3 2.5 3 5"
)
