# shellcheck shell=bash
# Sourced in the checkout's root. Sets `libraries` to debian or conda, and finds that set's tools.
libraries=$(scripts/setup --which)
[[ $libraries == debian ]] || export PATH=$PWD/build-conda/bin:$PATH
