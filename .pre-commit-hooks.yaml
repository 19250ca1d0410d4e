- id: returnslip
  name: returnslip
  description: Stops a commit of agent output whose report was unusable
  entry: returnslip pre-commit
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
