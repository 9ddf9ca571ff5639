package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wring/wring/budget"
	"github.com/wring/wring/compress"
)

func statusCommand() *cobra.Command {
	var scope compress.Scope
	var limit int
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the tokens that each agent has used, or set a limit",
		Long:  "Show the tokens of the views that each agent has got, in one session or in the ten latest, or set an agent's limit.",
		Example: "  wring status\n" +
			"  wring status --session s --agent explorer --limit 50000",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine, err := stateEngine(cmd)
			if err != nil {
				return err
			}
			ctx, sessions := cmd.Context(), []string{scope.Session}
			switch setsLimit := cmd.Flags().Changed("limit"); {
			case setsLimit && scope.Session == "":
				err = errors.New("--limit needs --session")
			case setsLimit:
				_, err = engine.Budget(scope.Session).Allocate(ctx, scope.Agent, limit)
			case scope.Session == "":
				sessions, err = engine.RecentSessions(ctx)
			}
			if err != nil {
				return err
			}
			var rows []string
			for _, session := range sessions {
				accounts, err := engine.Budget(session).All(ctx)
				if err != nil {
					return fmt.Errorf("session %q: %w", session, err)
				}
				for _, account := range accounts {
					if account.Agent == scope.Agent || !cmd.Flags().Changed("agent") {
						rows = append(rows, accountRow(session, account))
					}
				}
			}
			return printAccounts(cmd, rows)
		},
	}
	cmd.Flags().StringVar(&scope.Session, "session", "", "only this session")
	cmd.Flags().StringVar(&scope.Agent, "agent", "", "only this sub-agent")
	cmd.Flags().IntVar(&limit, "limit", 0, "set the agent's limit in tokens; 0 removes it")
	return cmd
}

func accountRow(session string, s budget.Status) string {
	limit, full, left := "-", "-", "-"
	if s.Limit > 0 {
		limit, full = strconv.Itoa(s.Limit), strconv.Itoa(int(s.Pressure()*100))+"%"
	}
	if calls, ok := s.CallsLeft(); ok {
		left = strconv.Itoa(calls)
	}
	return fmt.Sprintf("%s\t%s\t%d\t%d\t%d\t%d\t%s\t%s\t%s", session, cmp.Or(s.Agent, "(main)"), s.Calls, s.Used, s.Pinned, s.Reserved, limit, full, left)
}

func printAccounts(cmd *cobra.Command, rows []string) error {
	if len(rows) == 0 {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "nothing recorded; calls are counted when they name a --session")
		return err
	}
	table := columns(cmd)
	fmt.Fprintln(table, "session\tagent\tcalls\tused\tpinned\treserved\tlimit\tfull\tcalls left")
	for _, row := range rows {
		fmt.Fprintln(table, row)
	}
	return table.Flush()
}
