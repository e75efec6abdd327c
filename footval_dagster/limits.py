"""Sizes past which input is refused at once. Each lies well above what a club brings."""

MAX_FILE_BYTES = 2 * 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_ARCHIVE_MEMBERS = 20_000
MAX_ROWS = 30_000_000
MAX_JSON_DEPTH = 64
MAX_FPL_WEEKS = 6
MAX_FPL_OPTIONS = 10
