package main

import (
	"errors"

	"hasp/internal/app"
	"hasp/internal/base/mail"
)

type messageFlags struct {
	SMTP              string `name:"smtp" placeholder:"URL" help:"The mail server, as smtp://USER:PASSWORD@HOST:587 or smtps://… (default: send no email)."`
	MailFrom          string `placeholder:"ADDRESS" help:"The address that email is sent from."`
	AllowPrivateTexts bool   `help:"Let Twilio's address be http, or on a private network."`
	webhookFlags
}

type webhookFlags struct {
	AllowPrivateWebhooks bool `help:"Let a webhook's address be http, or on a private network."`
}

func (f *webhookFlags) configureWebhooks(config *app.Config) {
	config.Webhooks.AllowPrivate = f.AllowPrivateWebhooks
}

// configurer checks the flags, and returns what applies them.
func (f *messageFlags) configurer() (_ func(*app.Config), err error) {
	var server *mail.Server
	if (f.SMTP == "") != (f.MailFrom == "") {
		return nil, errors.New("--smtp and --mail-from go together: give both, or neither")
	}
	if f.SMTP != "" {
		server, err = mail.NewServer(f.SMTP, f.MailFrom)
	}
	return func(config *app.Config) {
		config.Messages.Mail, config.Messages.Texts.AllowPrivate = server, f.AllowPrivateTexts
		f.configureWebhooks(config)
	}, err
}

type webhookAddCommand struct {
	Address string `arg:"" name:"url" help:"Where to send them."`
	webhookFlags
}

func (c *webhookAddCommand) Run(in *invocation) error {
	if in.Location != "" {
		return errors.New("a webhook gets the events of every location: leave out --location")
	}
	company, err := in.openCompany(c.configureWebhooks)
	if err != nil {
		return err
	}
	_, secret, err := company.Webhooks.Add(in.ctx, company.operator, c.Address)
	if err != nil {
		return err
	}
	return in.println(secret)
}
