version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        # A failed write to the terminal has nowhere to be reported.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # These return the message that they add or amend, which is an error only by type.
        - (*github.com/rigbuild/rigbuild/diag.Message).At
        - (*github.com/rigbuild/rigbuild/diag.Message).Fixf
        - (*github.com/rigbuild/rigbuild/diag.Log).Warnf
        - (*github.com/rigbuild/rigbuild/diag.Log).Notef
        - (*github.com/rigbuild/rigbuild/schema.decoder).errorf
    nolintlint:
      require-explanation: true
      require-specific: true
