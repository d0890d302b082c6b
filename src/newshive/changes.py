"""The kinds of change that an organiser makes to earlier decisions. The numbers are stored.

Each change is a row of (position, kind, subject, other), made once the article at `position` was placed.
An organiser never leaves a story or topic empty: one that loses all it has is merged into its heir.
"""

STORY_MERGED = 0
"""The story `subject` became part of the story `other`."""
TOPIC_MERGED = 1
STORY_FILED = 2
"""The story `subject` now belongs to the topic `other`, or to none if that is 0."""
ARTICLE_MOVED = 3
"""The article at position `subject`, with its reprints, now belongs to the story `other`."""
STORY_SPLIT = 4
"""The story `subject` came out of the story `other`. Changes of their own move its articles."""
TOPIC_SPLIT = 5
