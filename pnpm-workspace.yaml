packages:
  - "."
  - packages/*
  - apps/*
  - tooling

allowBuilds:
  better-sqlite3: true
  esbuild: false
