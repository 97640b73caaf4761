# Shared by the launch scripts, which source it.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# launch MODULE MAIN_CLASS [ARGUMENT]...
# Compiles a module and those it needs, then runs it on its own class path. Nothing is installed.
launch() {
  local module=$1 name=${0##*/} log
  shift
  if ! command -v mvn >/dev/null; then
    echo "$name: Maven is not on the PATH. Install it: sudo apt-get install maven" >&2
    exit 1
  fi

  echo "$name: building (the first time, Maven downloads the libraries)" >&2
  if ! log=$(cd "$root" && mvn -B -q -pl "$module" -am compile dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/classpath 2>&1); then
    printf '%s\n%s: the build failed\n' "$log" "$name" >&2
    exit 1
  fi

  # The same JDK that Maven chose.
  local target=$root/$module/target
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$target/classes:$(<"$target/classpath")" "$@"
}
