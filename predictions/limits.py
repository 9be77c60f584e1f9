"""Bounds on what is read, set above real use. Past one, the reader refuses before it runs out of memory."""

MAX_UPLOAD_BYTES = 1024**3  # a local file has no such bound
MAX_UNPACKED_BYTES = 2 * 1024**3  # of a gzip or zip file, or of text that has to be converted
MAX_WORKBOOK_BYTES = 512 * 1024**2  # unpacked
MAX_SHEET_CELLS = 20_000_000
MAX_JSON_BYTES = 256 * 1024**2  # one JSON document; JSON Lines is read a line at a time
MAX_JSON_CELLS = 100_000_000
MAX_JSON_DEPTH = 16
MAX_LINE_BYTES = 1024**2
MAX_COLUMNS = 10_000
MAX_CELLS = 1_000_000_000  # rows times columns in use
MAX_UPLOAD_CELLS = 250_000_000  # the same, since a small compressed upload can hold any number of rows
MAX_CLASSES = 2_000
MAX_MODELS = 50
MAX_GROUPS = 10_000
