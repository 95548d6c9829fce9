name: flinklint
description: Check the topology of Apache Flink jobs, and whether a change restores from a savepoint.
branding:
  icon: git-branch
  color: orange

inputs:
  paths:
    description: Files and folders to check, quoted as in a shell.
    default: .
  args:
    description: More options for `flinklint check`, quoted as in a shell.
    default: ""
  upload-sarif:
    description: Upload to code scanning. With `false`, findings become annotations instead.
    default: "true"
  category:
    description: The code scanning category.
    default: flinklint
  diff:
    description: In a pull request, run `flinklint diff` against the base branch into the job summary.
    default: "false"
  diff-args:
    description: More options for `flinklint diff`, quoted as in a shell.
    default: ""
  python-version:
    description: The Python that runs flinklint. It must be able to parse the jobs.
    default: "3.13"

outputs:
  status:
    description: The higher of the exit statuses of `check` and `diff`.
    value: ${{ steps.run.outputs.status }}
  sarif-file:
    description: The SARIF file, if one was written.
    value: ${{ steps.run.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install flinklint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/flinklint"
        PATH="$RUNNER_TEMP/flinklint/bin:$RUNNER_TEMP/flinklint/Scripts:$PATH"
        python -m pip install --quiet "$GITHUB_ACTION_PATH"

    - id: run
      name: Run flinklint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        UPLOAD: ${{ inputs.upload-sarif }}
        DIFF: ${{ inputs.diff }}
        DIFF_ARGS: ${{ inputs.diff-args }}
      run: |
        PATH="$RUNNER_TEMP/flinklint/bin:$RUNNER_TEMP/flinklint/Scripts:$PATH"
        status=0

        # run OPTIONS COMMAND...: xargs splits quoted words, and evaluates nothing.
        run() {
          local words=() word split code=0
          split=$(xargs printf '%s\n' <<< "$1 -- $PATHS") || return
          while IFS= read -r word; do words+=("$word"); done <<< "$split"
          flinklint "${@:2}" "${words[@]}" || code=$?
          if [ "$code" -gt "$status" ]; then status=$code; fi
        }

        if [ "$UPLOAD" = true ]; then
          sarif="$RUNNER_TEMP/flinklint.sarif"
          rm -f "$sarif"
          # The log quotes source lines, which must not be taken for workflow commands.
          token=$(python -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$token"
          run "$ARGS" check --format sarif --output "$sarif"
          echo "::$token::"
          if [ -s "$sarif" ]; then echo "sarif-file=$sarif" >> "$GITHUB_OUTPUT"; fi
        else
          run "$ARGS" check --format github
        fi

        if [ "$DIFF" = true ] && [ -n "$GITHUB_BASE_REF" ]; then
          base="refs/remotes/origin/$GITHUB_BASE_REF"
          if git rev-parse --quiet --verify "$base" > /dev/null ||
            git fetch --quiet --no-tags --depth=1 origin "+refs/heads/$GITHUB_BASE_REF:$base"; then
            run "$DIFF_ARGS" diff --against "$base" --format markdown >> "$GITHUB_STEP_SUMMARY"
          else
            status=2
          fi
        fi
        echo "status=$status" >> "$GITHUB_OUTPUT"

    - if: steps.run.outputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.run.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - name: Fail on findings
      shell: bash
      env:
        STATUS: ${{ steps.run.outputs.status }}
      run: exit "$STATUS"
