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
      # The kinds of activation are an open list, about which code asks the descriptors.
      ignore-types: ['activation\.Kind', 'onnxpb\.', 'onnx\.dataType', 'jsontext\.']
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
