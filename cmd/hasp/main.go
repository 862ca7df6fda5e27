// Command hasp is the access dashboard for self-storage: its server, and the commands that look after it.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"hasp/internal/app"
	"hasp/internal/identity/apitoken"

	"github.com/alecthomas/kong"
)

// commands lists every command. Its Run method takes the *invocation, and what that can open: an *app.App, inCompany, atLocation or within.
type commands struct {
	globals

	Serve      serveCommand `cmd:"" help:"Run the dashboard."`
	Demo       demoCommand  `cmd:"" help:"Run the dashboard on invented facilities."`
	CompanyCmd struct {
		Add companyAddCommand `cmd:"" help:"Add a company, and print its ULID."`
	} `cmd:"" name:"company" help:"Add a company."`
	LocationCmd struct {
		Add locationAddCommand `cmd:"" help:"Add a location with its default zone, and print its ULID."`
	} `cmd:"" name:"location" help:"Add a location."`
	User struct {
		Add        userAddCommand        `cmd:"" help:"Add a person, and print their ULID. The password comes from HASP_PASSWORD or a prompt."`
		Reset      userResetCommand      `cmd:"" help:"Set a person's password, end their sessions and turn off their two-step sign-in."`
		Deactivate userDeactivateCommand `cmd:"" help:"Stop a person from signing in, and end their sessions."`
		Reactivate userReactivateCommand `cmd:"" help:"Let a deactivated person sign in again."`
	} `cmd:"" help:"Add a person, or reset their password."`
	Token struct {
		Add tokenAddCommand `cmd:"" help:"Add an API token, and print it. With --location, it reaches only that location."`
	} `cmd:"" help:"Add an API token."`
	Webhook struct {
		Add webhookAddCommand `cmd:"" help:"Send the company's events to an address, and print the secret that signs them."`
	} `cmd:"" help:"Add an outgoing webhook."`
	Import  importCommand `cmd:"" help:"Import a rent roll into a location."`
	Export  exportCommand `cmd:"" help:"Write a location's units to standard output."`
	GateCmd struct {
		Codes gateCodesCommand `cmd:"" help:"Print, as CSV, every code that should open a keypad now."`
	} `cmd:"" name:"gate" help:"Print a keypad's codes."`
	Ledger  ledgerCommand  `cmd:"" help:"Write the ledger entries of some days to standard output."`
	Check   checkCommand   `cmd:"" help:"Check the database, and decide every unit afresh."`
	Copy    copyCommand    `cmd:"" help:"Copy the install from SQLite to PostgreSQL, and verify it."`
	Backup  backupCommand  `cmd:"" help:"Copy the database to a file. The server may be running."`
	Restore restoreCommand `cmd:"" help:"Verify a backup, and put it in the data folder."`
	Decide  decideCommand  `cmd:"" help:"Run the access rules on JSON cases from standard input, one a line."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

// console is the process's surroundings. Tests pass their own.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	env            func(name string) string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr, os.Getenv}))
}

// run carries out one command line, and returns its exit status: 1 for a failure, 2 for a misuse.
func run(ctx context.Context, args []string, c console) int {
	var cli commands
	helped, in := false, &invocation{ctx: ctx, console: c}
	parser := kong.Must(&cli,
		kong.Name("hasp"),
		kong.Description("Decides which doors and gates each self-storage tenant can open. Every flag can also be set as HASP_<FLAG>."),
		kong.Vars{"scopes": apitoken.ScopeNames()},
		kong.Writers(c.stdout, c.stderr),
		kong.Exit(func(int) { helped = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Resolvers(fromEnvironment(c.env)),
		kong.BindToProvider(func() (*app.App, error) { return in.openExisting() }),
		kong.BindToProvider(func() (inCompany, error) { return in.openCompany() }),
		kong.BindToProvider(in.openLocation),
		kong.BindToProvider(in.openWithin),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	chosen, err := parser.Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		fmt.Fprintf(c.stderr, "hasp: %v\nRun \"hasp --help\" for usage.\n", err)
		return 2
	}
	in.globals = cli.globals
	if err := in.finish(chosen.Run(in)); err != nil {
		fmt.Fprintln(c.stderr, "hasp:", err)
		return 1
	}
	return 0
}

func fromEnvironment(env func(string) string) kong.ResolverFunc {
	return func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		if value := env("HASP_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))); value != "" {
			return value, nil
		}
		return nil, nil
	}
}
