#!/bin/sh
# Runs the Maven that .mvn/maven.properties pins, fetching it into the user's cache on first use.
set -eu

root=$(cd "$(dirname "$0")" && pwd)
pinned() { sed -n "s/^$1=//p" "$root/.mvn/maven.properties" | tr -d '\r'; }
version=$(pinned version)
home=${XDG_CACHE_HOME:-$HOME/.cache}/steadyset/apache-maven-$version

if [ ! -x "$home/bin/mvn" ]; then
  mkdir -p "${home%/*}"
  work=$(mktemp -d "$home.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  archive=apache-maven-$version-bin.tar.gz
  echo "Fetching Maven $version" >&2
  if command -v mvn >/dev/null; then
    # By coordinates, so that the user's mirrors and credentials apply.
    (cd "$work" && mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.7.0:copy \
      -Dartifact="org.apache.maven:apache-maven:$version:tar.gz:bin" -DoutputDirectory=.) >&2
  else
    curl -fsSL -o "$work/$archive" "https://archive.apache.org/dist/maven/maven-3/$version/binaries/$archive"
  fi
  if command -v sha512sum >/dev/null; then digest="sha512sum"; else digest="shasum -a 512"; fi
  if [ "$($digest <"$work/$archive" | cut -d' ' -f1)" != "$(pinned sha512)" ]; then
    echo "mvnw: $archive does not have the digest in .mvn/maven.properties" >&2
    exit 1
  fi
  tar -xzf "$work/$archive" -C "$work"
  [ -d "$home" ] || mv "$work/apache-maven-$version" "$home"
  rm -rf "$work"
fi

exec "$home/bin/mvn" "$@"
