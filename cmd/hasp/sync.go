package main

import (
	"fmt"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/cubby"
	"hasp/internal/source/pms/hummingbird"
	"hasp/internal/source/pms/sitelink"
	"hasp/internal/source/pms/ssm"
	"hasp/internal/source/pms/stora"
	"hasp/internal/source/pms/storedge"
	"hasp/internal/source/pms/urlfeed"
	"hasp/internal/source/pmssync"
)

// connectors lists every PMS that can be connected, in the order that the dashboard offers them.
func connectors() []*pms.Connector {
	return []*pms.Connector{
		sitelink.Connector(),
		storedge.Connector(),
		cubby.Connector(),
		stora.Connector(),
		hummingbird.Connector(),
		ssm.Connector(),
		urlfeed.Connector(),
	}
}

type syncFlags struct {
	SweepInterval   sweepInterval `placeholder:"DURATION" help:"How often to read each PMS in full, from 1m to 24h (default: 15m). storEDGE is always nightly."`
	AllowPrivatePMS bool          `name:"allow-private-pms" help:"Let a PMS address be http, or on a private network."`
}

func (f *syncFlags) syncConfig() pmssync.Config {
	return pmssync.Config{Connectors: connectors(), Interval: f.SweepInterval.Duration, Client: outbound.Options{AllowPrivate: f.AllowPrivatePMS}}
}

type sweepInterval struct{ time.Duration }

func (i *sweepInterval) UnmarshalText(text []byte) (err error) {
	if i.Duration, err = time.ParseDuration(string(text)); err != nil || i.Duration < time.Minute || i.Duration > 24*time.Hour {
		return fmt.Errorf("%q is not a length of time from 1m to 24h, such as 30m", text)
	}
	return nil
}
