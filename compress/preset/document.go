package preset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/compress/command"
	"github.com/wring/wring/compress/plugin"
	"github.com/wring/wring/compress/records"
	"github.com/wring/wring/internal/tomlfile"
	"github.com/wring/wring/router"
)

const (
	formatVersion = 1
	day           = 24 * time.Hour
)

// settings are a file's keys. A pointer tells a key that is left out from one set to zero.
type settings struct {
	Version       *int           `toml:"version"`
	Mode          *router.Mode   `toml:"mode"`
	Budget        *int           `toml:"budget"`
	Cap           *int           `toml:"cap"`
	Redact        bool           `toml:"redact"`
	Bypass        []string       `toml:"bypass"`
	WithoutStages []string       `toml:"without_stages"`
	JSON          jsonSettings   `toml:"json"`
	Store         *storeSettings `toml:"store"`
	Rules         []command.Rule `toml:"rule"`
	Plugins       []pluginEntry  `toml:"plugin"`
}

type jsonSettings struct {
	Keep  []string `toml:"keep"`
	Strip []string `toml:"strip"`
}

type storeSettings struct {
	SizeMiB       *int `toml:"size_mib"`
	RetentionDays *int `toml:"retention_days"`
}

type pluginEntry struct {
	Path      string         `toml:"path"`
	Name      string         `toml:"name"`
	Priority  int            `toml:"priority"`
	MemoryMiB *int           `toml:"memory_mib"`
	TimeoutMS *int           `toml:"timeout_ms"`
	Config    map[string]any `toml:"config"`
}

// A document is one file being laid over a Preset.
type document struct {
	path     string
	text     []byte
	repo     bool // it is a repository's
	cacheDir string

	offsets map[string]uint32
	errs    []error
}

// addTo lays d over p. If it fails, p is of no use.
func (d *document) addTo(p *Preset) error {
	var s settings
	switch err := tomlfile.Decode(d.path, d.text, &s); {
	case s.Version != nil && (*s.Version > formatVersion || *s.Version < formatVersion && err == nil): // a newer one explains unknown keys
		d.check("version", fmt.Errorf("version %d is not known; this wring reads %d", *s.Version, formatVersion))
	case err != nil:
		return err
	default:
		d.addView(p, s)
		d.addStore(p, s.Store)
		d.addRules(p, s.Rules)
		d.addPlugins(p, s.Plugins)
	}
	return errors.Join(d.errs...)
}

// check records err, if there is one, at the line of key.
func (d *document) check(key string, err error) {
	if err != nil && len(d.errs) < tomlfile.MostErrors {
		d.errs = append(d.errs, fmt.Errorf("%s: %w", d.place(key), err))
	}
}

// checkOption lets the engine judge a value.
func (d *document) checkOption(key string, option compress.Option) {
	if len(d.errs) < tomlfile.MostErrors {
		_, err := compress.New(option)
		d.check(key, err)
	}
}

// number returns 0 for a key that is left out.
func (d *document) number(key string, value *int, most int) int64 {
	if value == nil {
		return 0
	}
	if *value < 1 || *value > most {
		d.check(key, fmt.Errorf("%s is %d, but must be from 1 to %d", key[strings.LastIndexByte(key, '.')+1:], *value, most))
	}
	return int64(*value)
}

// texts returns values without blanks around them.
func (d *document) texts(key string, values []string) []string {
	for i, value := range values {
		if values[i] = strings.TrimSpace(value); values[i] == "" {
			d.check(item(key, i), fmt.Errorf("%s has an empty entry", key))
		}
	}
	return values
}

func (d *document) addView(p *Preset, s settings) {
	if s.Mode != nil {
		d.check("mode", p.Mode.UnmarshalText([]byte(*s.Mode)))
	}
	if s.Budget != nil {
		p.Budget = *s.Budget
		d.checkOption("budget", compress.WithBudget(p.Budget))
	}
	if s.Cap != nil {
		p.Cap = *s.Cap
		d.checkOption("cap", compress.WithCap(p.Cap))
	}
	p.Redact = p.Redact || s.Redact
	p.Bypass = append(p.Bypass, d.texts("bypass", s.Bypass)...)
	p.Fields.Keep = append(p.Fields.Keep, d.texts("json.keep", s.JSON.Keep)...)
	p.Fields.Strip = append(p.Fields.Strip, d.texts("json.strip", s.JSON.Strip)...)
	d.checkOption("json", compress.WithFields(records.Options{Keep: s.JSON.Keep, Strip: s.JSON.Strip}))
	for i, name := range s.WithoutStages {
		if len(d.errs) >= tomlfile.MostErrors || slices.Contains(p.WithoutStages, name) {
			continue
		}
		p.WithoutStages = append(p.WithoutStages, name)
		if !slices.ContainsFunc(slices.Concat(p.Rules, s.Rules), func(r command.Rule) bool { return name == "rule "+r.Name }) {
			d.checkOption(item("without_stages", i), compress.WithoutStages(name))
		}
	}
}

func (d *document) addStore(p *Preset, s *storeSettings) {
	if s == nil {
		return
	}
	if d.repo {
		d.check("store", errors.New("all projects share the store, so only the user's preset may set its limits"))
	}
	p.Limits.MaxBytes = d.number("store.size_mib", s.SizeMiB, 1<<24) << 20
	p.Limits.Retention = time.Duration(d.number("store.retention_days", s.RetentionDays, 36_500)) * day
}

func (d *document) addRules(p *Preset, rules []command.Rule) {
	seen := make(map[string]bool)
	for i := range rules {
		rule := &rules[i]
		rule.Kind = router.Kind(strings.ToLower(string(rule.Kind)))
		if seen[rule.Name] {
			d.check(item("rule", i)+".name", fmt.Errorf("there is already a rule named %q", rule.Name))
		}
		seen[rule.Name] = true
		if err := rule.Validate(); err != nil {
			d.blame(item("rule", i), *rule, err)
		}
	}
	p.Rules = append(slices.DeleteFunc(p.Rules, func(r command.Rule) bool { return seen[r.Name] }), rules...)
}

// blame finds the keys behind a rule's error, by validating each in a rule that is otherwise sound.
func (d *document) blame(key string, rule command.Rule, err error) {
	before := len(d.errs)
	try := func(key string, part command.Rule) {
		part.Name, part.Commands = cmp.Or(rule.Name, "?"), append(part.Commands, "sound")
		d.check(key, part.Validate())
	}
	each := func(key string, values []string, part func([]string) command.Rule) {
		for i := range values {
			try(item(key, i), part(values[i:i+1:i+1]))
		}
	}
	try(key+".kind", command.Rule{Kind: rule.Kind})
	each(key+".commands", rule.Commands, func(v []string) command.Rule { return command.Rule{Commands: v} })
	each(key+".except", rule.Except, func(v []string) command.Rule { return command.Rule{Except: v} })
	each(key+".detect", rule.Detect, func(v []string) command.Rule { return command.Rule{Detect: v} })
	pattern := func(v []string) command.Rule { return command.Rule{Keep: v} }
	each(key+".end", rule.End, pattern)
	each(key+".keep", rule.Keep, pattern)
	each(key+".strip", rule.Strip, pattern)
	each(key+".clip", rule.Clip, pattern)
	each(key+".squeeze", rule.Squeeze, pattern)
	for i, omit := range rule.Omit {
		key := item(key+".omit", i)
		each(key+".lines", omit.Lines, pattern)
		try(key+".until", pattern([]string{omit.Until}))
		try(key, command.Rule{Omit: []command.Omit{{What: omit.What, Lines: slices.Repeat([]string{"sound"}, len(omit.Lines))}}})
	}
	if len(d.errs) == before {
		d.check(key, err)
	}
}

func (d *document) addPlugins(p *Preset, entries []pluginEntry) {
	if len(entries) > mostPlugins {
		d.check(item("plugin", mostPlugins), fmt.Errorf("a preset may name at most %d plugins", mostPlugins))
		return
	}
	var added []Plugin
	for i, entry := range entries {
		key := item("plugin", i)
		if entry.Path == "" {
			d.check(key, errors.New("a plugin needs a path"))
			continue
		}
		next := d.readPlugin(key, entry)
		sameName := func(other Plugin) bool { return other.Options.Name == next.Options.Name }
		if slices.ContainsFunc(added, sameName) {
			d.check(key+".name", fmt.Errorf("there is already a plugin named %q", next.Options.Name))
		}
		p.Plugins, added = slices.DeleteFunc(p.Plugins, sameName), append(added, next)
	}
	p.Plugins = append(p.Plugins, added...)
}

func (d *document) readPlugin(key string, entry pluginEntry) Plugin {
	path := filepath.FromSlash(entry.Path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(d.path), path)
	}
	wasm, err := readFile(path, mostPluginBytes)
	d.check(key+".path", err)
	var config json.RawMessage
	if entry.Config != nil {
		config, err = json.Marshal(entry.Config)
		d.check(key+".config", err)
	}
	return Plugin{Path: path, SHA256: digest(wasm), wasm: wasm, place: d.place(key + ".path"), Options: plugin.Options{
		Name:        cmp.Or(entry.Name, strings.TrimSuffix(filepath.Base(path), ".wasm")),
		Priority:    entry.Priority,
		MemoryLimit: d.number(key+".memory_mib", entry.MemoryMiB, 4096) << 20,
		Timeout:     time.Duration(d.number(key+".timeout_ms", entry.TimeoutMS, 600_000)) * time.Millisecond,
		CacheDir:    d.cacheDir,
		Config:      config,
	}}
}
