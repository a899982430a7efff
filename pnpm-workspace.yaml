packages:
  - "."
  - packages/*
  - apps/*
  - tooling

allowBuilds:
  better-sqlite3: true
  esbuild: false

# pnpm would install even an optional peer. `pnpm test:claude-code` keeps this one in a cache of its own.
overrides:
  "@anthropic-ai/claude-agent-sdk": "-"
