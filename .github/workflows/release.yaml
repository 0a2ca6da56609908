# Set the repository variables IMAGE (such as registry.example/team/steadyset) and REGISTRY_USER, and the secret REGISTRY_PASSWORD.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  IMAGE: ${{ vars.IMAGE }}
jobs:
  binary:
    strategy:
      matrix:
        # The plugin needs a C library at least as new as the builder's.
        runner: [ubuntu-22.04, ubuntu-22.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: graalvm/setup-graalvm@v1
        with: {java-version: "25", distribution: graalvm-community, set-java-home: "false"}
      - uses: actions/setup-java@v4
        with: {java-version: "17", distribution: temurin}
      - run: ./mvnw -B -ntp -DskipTests -Dnative package
      - run: scripts/release binary "$IMAGE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/release
  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {path: target/release, merge-multiple: true}
      - run: scripts/release manifests "$IMAGE" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: printenv PASSWORD | podman login --username "$REGISTRY_USER" --password-stdin "${IMAGE%%/*}"
        env:
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      - run: scripts/publish "$IMAGE"
        env:
          GH_TOKEN: ${{ github.token }}
