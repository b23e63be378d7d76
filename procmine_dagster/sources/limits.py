"""How much a capture may hold. Each limit is far above a real capture, and docs/sources.md lists them all."""

MB = 1_000_000

FILE_BYTES = 8_000 * MB  # a database or an archive
TEXT_FILE_BYTES = 128 * MB  # CSV and JSON, and a workbook once unpacked
UNPACKED_BYTES = 2_000 * MB  # everything that comes out of one archive
UNPACKED_RATIO = 200  # real databases shrink about 20 times at most
UNPACKED_RATIO_FROM_BYTES = 64 * MB  # below this, any ratio is harmless
ARCHIVE_ENTRIES = 1_000
ARCHIVE_DEPTH = 2  # a gzip inside a zip, say
JSON_DEPTH = 64
JSON_VALUES = 8_000_000
ROW_LENGTH = 1_000_000  # characters, or bytes of one value in a database
ROWS = 1_000_000  # of one table, and of all one person's files together
TEXT_BYTES = 300 * MB  # text taken from one table

# Longer text is shortened rather than refused: its start says what the row is about.
TEXT_LENGTHS = {"activity_id": 200, "app": 200, "title": 2_000, "url": 2_000, "summary": 8_000, "screen_text": 20_000}
SCREEN_TEXT_CHARACTERS = 100 * MB  # shared out between the rows of one database
