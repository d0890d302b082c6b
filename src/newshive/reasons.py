"""Says in sentences why an article is in its story."""

from newshive.api import Newshive
from newshive.methods import Hive
from newshive.period import When
from newshive.records import Article


def reasons(news: Newshive, article: Article, as_of: When | None = None) -> list[str]:
    why = news.explain(article.key, as_of=as_of)
    if why.how == "no words":
        return ["It has no words, so it is in no story."]
    lines = [
        f"Story {why.story}: {news.story(why.story, as_of=as_of).title}"
        if why.story
        else "It fitted no topic, or no story of its topic, and waits in a container for a reorganisation."
    ]
    if article.topic:
        lines.append(f"Topic {article.topic}: {news.topic(article.topic, as_of=as_of).label}")
    if article.reprint_of:
        lines.append(f"It is a reprint of {article.reprint_of}.")
    if why.how == "joined":
        lines.append(f"It joined {why.placed_in} with a score of {why.score:.2f}.")
    elif why.how == "began":
        lines.append(f"No story fitted it, so it began {why.placed_in}.")
    elif why.how == "reorganised" and news.overview().method == Hive.name:
        lines.append("Its links and story words put it in this community of the hive's graph.")
    elif why.how == "reorganised":
        lines.append("It waited in a container until a reorganisation gave it a story.")
    if why.correction:
        lines.append(f"Correction {why.correction} moved it to this story.")
    elif why.placed_in and why.placed_in != why.story:
        merged = news.story(why.placed_in, as_of=as_of).id == why.story
        lines.append(
            f"That story was later merged into {why.story}."
            if merged
            else f"It was later moved to {why.story}."
        )
    if why.shared_words:
        lines.append(f"Words shared with the story: {', '.join(why.shared_words)}.")
    if why.runner_up:
        other = news.story(why.runner_up, as_of=as_of)
        fate = "now part of the same story" if other.id == why.story else other.title
        lines.append(f"Runner-up: {why.runner_up}, with a score of {why.runner_up_score:.2f} ({fate}).")
    if why.routine:
        lines.append("It looks like a routine item or a press release, so it does not count as a report.")
    return lines
