name: tfdev
description: Test, check and release a Terraform or OpenTofu provider. Run actions/setup-go first, for Go 1.21 or later.

inputs:
  args:
    description: tfdev's arguments. Quotes group words; nothing is expanded.
    default: release
  engine:
    description: terraform or tofu, or a version such as terraform@1.9. It is downloaded if the runner lacks it.
    default: ""
  working-directory:
    description: The provider's folder.
    default: .

outputs:
  version:
    description: The released version, without the v.
    value: ${{ steps.run.outputs.version }}
  tag:
    description: The released tag.
    value: ${{ steps.run.outputs.tag }}
  state:
    description: How far the release went, as built, proven, draft or published.
    value: ${{ steps.run.outputs.state }}
  dist:
    description: The folder with the release's files.
    value: ${{ steps.run.outputs.dist }}
  paths:
    description: The release's files, one on each line.
    value: ${{ steps.run.outputs.paths }}
  url:
    description: The release's page.
    value: ${{ steps.run.outputs.url }}

runs:
  using: composite
  steps:
    - name: Build tfdev
      shell: bash
      env:
        CGO_ENABLED: "0"
        # The provider's Go may be older than tfdev's, and its settings are not meant for this build.
        GOTOOLCHAIN: auto
        GOFLAGS: ""
        GOWORK: "off"
      run: |
        unset GPG_PRIVATE_KEY PASSPHRASE GITHUB_TOKEN GH_TOKEN GOOS GOARCH
        # An older Go cannot fetch the one that tfdev's go.mod asks for.
        case $(GOTOOLCHAIN=local go env GOVERSION || true) in
          "" | go1.1[0-9] | go1.1[0-9].* | go1.20 | go1.20.*)
            echo "::error::tfdev's action needs Go 1.21 or later. Run actions/setup-go before it, with such a version."
            exit 1
            ;;
        esac
        go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/tfdev/" .
    - id: run
      name: Run tfdev
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TFDEV_ACTION_ARGS: ${{ inputs.args }}
        TFDEV_ACTION_ENGINE: ${{ inputs.engine }}
      run: |
        words=$(xargs printf '%s\n' <<<"$TFDEV_ACTION_ARGS")
        args=()
        while IFS= read -r word; do args+=("$word"); done <<<"$words"
        if [ -n "$TFDEV_ACTION_ENGINE" ]; then export TFDEV_ENGINE=$TFDEV_ACTION_ENGINE; fi
        exec "$RUNNER_TEMP/tfdev/tfdev" "${args[@]}"
