package cli

import (
	"context"
	"errors"
	"fmt"

	"memplay/memory/formats"
	"memplay/memory/lab/collection"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

var importHelp = help{
	usage: `Usage: memplay import FILE... [flags]

Stores a conversation in the database as a chat, and prints the path of its page. Several files, a folder, a .zip of
several files, or with --all one file of several conversations, become a collection. A server may be running.
`,
	examples: [2]string{
		`memplay import conversations.json --conversation 3`,
		`memplay import logs/`,
	},
	groups: []flagGroup{
		{title: "Flags", flags: "all conversation as-person db"},
	},
}

func importFile(ctx context.Context, args []string, env Env) (err error) {
	var options collectionOptions
	s, err := parseStudy(importHelp, options.defineAll, args, env)
	if err != nil {
		return err
	}
	defer s.close(ctx, &err)
	isOne, err := options.namesOne("import", s)
	if err != nil {
		return err
	}
	if !isOne {
		return importCollection(ctx, s)
	}
	err = s.suitToOne()
	if _, several := errors.AsType[*formats.Choice](err); several {
		return fmt.Errorf("%w, or take them all with --all", err)
	}
	if err != nil {
		return err
	}
	return importChat(ctx, s)
}

func importChat(ctx context.Context, s *study) (err error) {
	if s.store, _, err = s.openStore(ctx, 0); err != nil {
		return err
	}
	c, _, err := s.service(s.store, s.client, 0).Import(ctx, s.scenario.WithoutSettings())
	if err != nil {
		return err
	}
	if len(s.scenario.Notices) == 0 { // or else it has been printed before them
		fmt.Fprintln(s.env.Stderr, s.scenario.Description())
	}
	fmt.Fprintf(s.env.Stderr, "Imported %s. It is now the first chat that memplay shows.\n", prose.Count(c.Turns, "turn"))
	_, err = fmt.Fprintln(s.env.Stdout, ui.ChatURL(c.ID))
	return err
}

func importCollection(ctx context.Context, s *study) error {
	files, err := collection.FilesAt(s.Args(), s.env.Stdin)
	if err != nil {
		return err
	}
	if s.store, _, err = s.openStore(ctx, 0); err != nil {
		return err
	}
	id, survey, err := collection.NewLibrary(s.service(s.store, s.client, 0)).Create(ctx, collection.TitleOf(files), files)
	if err != nil {
		return err
	}
	printSkipped(s, survey)
	printNotices(s, survey)
	fmt.Fprintf(s.env.Stderr, "Imported %s as a collection.\n", prose.Count(len(survey.Listed), "conversation"))
	_, err = fmt.Fprintln(s.env.Stdout, ui.CollectionURL(id))
	return err
}
