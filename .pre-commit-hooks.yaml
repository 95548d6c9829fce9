- id: flinklint
  name: flinklint
  description: Check the Flink jobs that the staged scripts, SQL and configuration files bear on.
  entry: flinklint check --force-exclude --skip-unrelated
  language: python
  files: &job_files '\.(py|sql|json|ya?ml|toml|ini|cfg|conf|properties|env|lock)$|requirements.*\.txt$|Dockerfile'
  require_serial: true

- id: flinklint-dumps
  name: flinklint (dumps)
  description: Check staged execution plans, REST answers, archives and compiled plans.
  entry: flinklint check --force-exclude --skip-unrelated
  language: python
  files: '\.(json|txt|log|out)$|(^|/)[0-9a-f]{32}$'
  require_serial: true

- id: flinklint-diff
  name: flinklint (savepoint restore)
  description: Refuse a commit after which a job would not restore from a savepoint of HEAD.
  entry: flinklint diff --against HEAD
  language: python
  files: *job_files
  require_serial: true
