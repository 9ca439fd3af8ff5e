# Any file may be a template, and a change to one can break another, so both hooks check the whole tree.
- id: saltern-check
  name: saltern check
  description: Find what would fail in a Salt deploy.
  entry: saltern check
  language: node
  pass_filenames: false
  always_run: true

- id: saltern-check-new
  name: saltern check (new findings)
  description: Find what would fail in a Salt deploy, and did not at the last commit.
  entry: saltern check --since HEAD
  language: node
  pass_filenames: false
  always_run: true

- id: saltern-test
  name: saltern test
  description: Run the tests of the Salt states.
  entry: saltern test
  language: node
  pass_filenames: false
  always_run: true
