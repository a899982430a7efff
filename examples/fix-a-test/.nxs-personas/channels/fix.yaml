name: fix
description: Takes a bug report through a plan, a change and a review, and pushes the fix.
members: [planner, coder, review]
working_tree: exclusive
timeout: 10m
preconditions:
  - name: a git repository, for the diff
    run: git rev-parse --is-inside-work-tree
    expect: "true"
steps:
  - { id: plan, target: planner, next: build }
  - { id: build, target: coder, next: check }
  - id: check
    target: review
    input: [plan, build]
    on_needs_rework: build
    max_passes: 3
    next: ship
  - { id: ship, target: coder, resume: true, task: "Commit the approved change, and push it." }
on_complete: summarize
summary_prompt: Say in a few lines what the cause was, what changed, what the review found, and where it was pushed.
