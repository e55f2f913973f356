package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/pflag"

	"memplay/handlers"
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/watch"
	"memplay/memory/workshop/lessons"
	"memplay/storage"
	"memplay/web"
)

var serveHelp = help{
	usage: overview + "\nSettings given to serve are the defaults of new chats.\n",
	examples: [2]string{
		`memplay --model ollama:llama3.2`,
		`memplay --workshop --addr :8080`,
	},
	groups: []flagGroup{
		{title: "Server", flags: "addr db ttl no-open public-url new-link lessons watch model memory-command"},
		{title: "Workshop", flags: "workshop join-code budget room-budget storage parallel"},
	},
}

// serveVariables names the flags of serve that MEMPLAY_* variables can set.
var serveVariables = []string{
	"addr", "ttl", "no-open", "public-url", "lessons", "watch",
	"workshop", "join-code", "budget", "room-budget", "storage", "parallel",
}

type serveOptions struct {
	addr, publicURL string
	ttl             time.Duration
	noOpen, newLink bool
	lessons         string
	watch           string
	workshopOptions
}

func (o *serveOptions) define(f *pflag.FlagSet) {
	f.StringVar(&o.addr, "addr", "127.0.0.1:8080", "Listen on this `HOST:PORT`; any but loopback needs --workshop")
	f.DurationVar(&o.ttl, "ttl", 0, "Remove chats that have not changed for this long, such as 1h (default: never)")
	f.BoolVar(&o.noOpen, "no-open", false, "Do not open a browser")
	f.StringVar(&o.publicURL, "public-url", "", "The `URL` that a proxy in front of memplay presents")
	f.BoolVar(&o.newLink, "new-link", false, "Replace the secret link of --public-url, and shut out all who have the old one")
	f.StringVar(&o.lessons, "lessons", "", "Offer the lessons in `DIR` after the built-in ones")
	f.StringVar(&o.watch, "watch", "", "Forward an application's calls from /watch to the provider at `URL`, and record them")
	o.workshopOptions.define(f)
}

// check returns the public URL, or nil if there is none.
func (o *serveOptions) check(args []string) (*url.URL, error) {
	switch {
	case len(args) > 0:
		return nil, memory.Invalid("unexpected argument %q; a command comes before its flags", args[0])
	case o.ttl < 0:
		return nil, memory.InputError("--ttl cannot be negative")
	case o.newLink && (o.publicURL == "" || o.workshop):
		return nil, memory.InputError("--new-link needs --public-url, and is not for a workshop")
	case o.publicURL == "":
		return nil, nil
	}
	u, err := url.Parse(o.publicURL)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || len(u.Path) > 1 {
		return nil, memory.InputError("--public-url must be a scheme and a host with no path, such as https://memplay.example.org")
	}
	return u, nil
}

func serve(ctx context.Context, args []string, env Env) (err error) {
	var o serveOptions
	f := newFlags(env, serveHelp, o.define, serveVariables...)
	if err := f.parse(args); err != nil {
		return err
	}
	publicURL, err := o.check(f.Args())
	upstream, watchErr := o.upstream()
	if err := cmp.Or(err, watchErr, o.workshopOptions.check(f.FlagSet)); err != nil {
		return err
	}
	client, err := f.client(1) // one process sees every turn of a chat, so it may keep a state
	if err != nil {
		return err
	}
	defer f.closeCommand(ctx, &err)
	if err := f.priceRecordedModels(nil); err != nil {
		return err
	}
	if f.settings.IsRecorded() {
		return memory.InputError("--strategy recorded is for a log, and not for new chats; an imported log opens that way by itself")
	}
	go policy.New(f.settings).Settings.Encoding.Load()

	listener, err := web.Listen(ctx, o.addr, o.workshop)
	if err != nil {
		return err
	}
	defer listener.Close()
	store, path, err := f.openStore(ctx, o.ttl)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	sole, err := storage.ReserveForServer(ctx, store)
	if err != nil {
		return err
	}

	chats := f.service(store, client, o.ttl)
	config := handlers.Config{Chats: chats, Prices: f.prices, SoleServer: sole}
	if config.Example, config.Course, err = loadLessons(ctx, o.lessons, chats); err != nil {
		return err
	}
	address, origins := web.Origins(listener, publicURL)
	fmt.Fprintf(env.Stdout, "Memory Playground is at %s\nDatabase: %s\nModel: %s\n", address, path, model.Label(f.settings.Model))
	for _, warning := range client.Catalog.Warnings(f.settings, 0, time.Now()) {
		fmt.Fprintln(env.Stderr, warning)
	}
	config.Origins = origins
	switch {
	case o.workshop:
		o.defaultBudgets(f.FlagSet)
		config.Room, address, err = o.openRoom(ctx, env.Stdout, store, config, address)
	case publicURL != nil:
		config.OwnerKey, address, err = announceSecretLink(ctx, env.Stdout, store, origins[0], o.newLink)
	}
	if err != nil {
		return err
	}
	if upstream != nil {
		config.Watcher = watch.Start(upstream, chats)
		defer config.Watcher.Close()
		announceWatching(env.Stdout, config.Watcher, address)
	}
	router, err := web.NewRouter(config, publicURL)
	if err != nil {
		return err
	}
	fmt.Fprintln(env.Stdout, "Press Ctrl+C to stop.")
	if !o.noOpen {
		go openBrowser(address)
	}

	var expiring sync.WaitGroup
	defer expiring.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	expiring.Go(func() { keepRemovingExpired(ctx, chats) })
	return web.Serve(ctx, listener, router)
}

// loadLessons returns the example, and the built-in lessons followed by those in dir.
// It runs the latter once, so that a mistake in them shows at startup and not in front of a class.
func loadLessons(ctx context.Context, dir string, chats *chat.Service) (example *formats.Scenario, course lessons.Course, err error) {
	if example, err = lessons.Example(); err != nil {
		return nil, nil, err
	}
	course, err = lessons.Ours()
	if err != nil || dir == "" {
		return example, course, err
	}
	theirs, err := lessons.Load(dir)
	if err == nil {
		err = lessons.Rehearse(ctx, theirs, chats)
	}
	if err != nil {
		err = fmt.Errorf("the lessons cannot be used:\n%w", err)
	}
	return example, course.With(theirs), err
}

// openBrowser ignores a failure, as on a machine with no browser, because the address has been printed.
func openBrowser(address string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	_ = browser.OpenURL(address)
}

const expiryInterval = 10 * time.Second

func keepRemovingExpired(ctx context.Context, chats *chat.Service) {
	for {
		if err := chats.RemoveExpired(ctx); err != nil && ctx.Err() == nil {
			slog.Error("expired chats could not be removed", "error", err)
		}
		select {
		case <-time.After(expiryInterval):
		case <-ctx.Done():
			return
		}
	}
}
