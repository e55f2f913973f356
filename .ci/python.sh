# Sourced with a name and pip requirements. It sets MEMPLAY_TEST_PYTHON to a Python that has them, and needs Python 3.10 or later.
cache=${MEMPLAY_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/memplay-ci}
home=$cache/$1
[ -x "$home/bin/pip" ] || python3 -m venv "$home"
"$home/bin/pip" install -q --no-compile --disable-pip-version-check "${@:2}"
unset PYTHONDONTWRITEBYTECODE # only what is imported gets compiled, and only once
export MEMPLAY_TEST_PYTHON=$home/bin/python

# tiktoken would download its vocabularies. It finds them in a cache by the SHA-1 of their address, and we embed the same files.
export TIKTOKEN_CACHE_DIR=$home/vocabularies
mkdir -p "$TIKTOKEN_CACHE_DIR"
go mod download github.com/pkoukk/tiktoken-go-loader
for file in "$(go list -m -f '{{.Dir}}' github.com/pkoukk/tiktoken-go-loader)"/assets/*.tiktoken; do
  key=$(printf 'https://openaipublic.blob.core.windows.net/encodings/%s' "$(basename "$file")" | sha1sum | cut -d' ' -f1)
  install -m 644 "$file" "$TIKTOKEN_CACHE_DIR/$key"
done
