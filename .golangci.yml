version: "2"

run:
  build-tags: [slow]

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gochecknoinits
    - gocritic
    - lll
    - misspell
    - nilerr
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    lll:
      line-length: 120
      tab-width: 4
    errcheck:
      # A terminal or pipe that has gone away leaves nobody to tell.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocritic:
      # The papers' symbols include capitals.
      disabled-checks: [captLocal]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
