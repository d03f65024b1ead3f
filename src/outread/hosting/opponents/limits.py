"""What hosted opponents may cost: in requests, in memory and on disk."""

from outread.core.files import MEGABYTE

DAY = 24 * 3600

CALLS_A_MINUTE = 30_000
"""From one address. A class of 300 that plays a round every two seconds makes 18,000."""

LARGEST_SAVE = 4 * MEGABYTE
LARGEST_UNPACKED = 16 * MEGABYTE

IN_MEMORY = 500

LOG_CHANGES = 256
LOG_BYTES = 64 * 1024
"""A change that would take the log past either limit is stored as a new snapshot instead."""

MOST_BYTES = 2_000 * MEGABYTE
"""For all opponents together, each counted as its snapshot and a full log."""

BYTES_OPEN_TO_NEW = 1_500 * MEGABYTE
"""The rest is kept for those that are already stored to grow into."""

KEPT_SECONDS = 90 * DAY
KEPT_UNPLAYED_SECONDS = DAY
"""How long an idle opponent is safe from being deleted to make room for another."""
