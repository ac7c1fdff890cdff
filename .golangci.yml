version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: false
      # Other people's enumerations, of which we use a few members and refuse the rest.
      ignore-types: ['onnxpb\.', 'onnx\.dataType', 'jsontext\.']
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
