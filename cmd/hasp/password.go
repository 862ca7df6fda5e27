package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
)

// newPassword takes a password from HASP_PASSWORD, a prompt, or a line piped in. A flag would show in the process list.
func (in *invocation) newPassword() (string, error) {
	if password := in.env("HASP_PASSWORD"); password != "" {
		return password, nil
	}
	terminal, ok := in.stdin.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		if lines := bufio.NewScanner(in.stdin); lines.Scan() {
			return lines.Text(), nil
		}
		return "", errors.New("no password was given: set HASP_PASSWORD, or run this in a terminal")
	}
	password, err := in.promptHidden(int(terminal.Fd()), "Password: ")
	if err != nil {
		return "", err
	}
	again, err := in.promptHidden(int(terminal.Fd()), "Again: ")
	if err == nil && again != password {
		err = errors.New("the two passwords differ")
	}
	return password, err
}

// promptHidden reads a line without showing it. If interrupted, it puts the terminal back as it was.
func (in *invocation) promptHidden(terminal int, prompt string) (string, error) {
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprint(in.stderr, prompt)
	defer fmt.Fprintln(in.stderr)
	var typed []byte
	read := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(terminal)
		read <- err
	}()
	select {
	case err := <-read:
		return string(typed), err
	case <-in.ctx.Done():
		return "", errors.Join(errors.New("interrupted"), term.Restore(terminal, before))
	}
}
