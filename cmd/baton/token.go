package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonphys/baton/internal/net/secrets"
	"github.com/batonphys/baton/signaling"
)

func init() { commands = append(commands, newToken) }

func newToken() *cobra.Command {
	var (
		token    signaling.Token
		lifetime time.Duration
		flags    secretFlags
	)
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Mint a token that lets one player into one room",
		Long: `Print a room token for a server that has the same secret.

Every flag has a twin in the environment: --secret is BATON_SECRET.`,
		Example: "  baton token --secret-file secret --room lobby --player ada --ttl 10m",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(applyEnvironment(cmd.Flags()), checkPositive(cmd.Flags())); err != nil {
				return inputError{err}
			}
			warn := func(warning string) { fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning) }
			secret, err := flags.read(cmd.Flags(), warn)
			switch {
			case err != nil:
				return inputError{err}
			case secret == nil:
				return inputError{errors.New("give the server's secret with --secret, --secret-file or BATON_SECRET")}
			case token.Room == "" || token.Player == "":
				return inputError{errors.New("a token needs --room and --player")}
			}
			if warning := secrets.Warning("the secret", secret); warning != "" {
				warn(warning)
			}
			token.Expires = time.Now().Add(lifetime)
			signed, err := token.Sign(secret)
			if err != nil {
				return inputError{err}
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), signed)
			return err
		},
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVar(&token.Room, "room", "", "`name` of the room, or of the lobby")
	set.StringVar(&token.Player, "player", "", "`name` that the other players see")
	set.DurationVar(&lifetime, "ttl", time.Hour, "how long the token can be used to join")
	set.BoolVar(&token.Referee, "referee", false, "let the player referee")
	set.BoolVar(&token.Watcher, "watcher", false, "let the holder only watch")
	set.BoolVar(&token.NoKick, "no-kick", false, "keep the player from kicking")
	flags.define(set)
	return cmd
}
