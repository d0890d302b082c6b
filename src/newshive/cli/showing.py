"""The command that shows one article, story, topic or burst."""

from dataclasses import asdict
from pathlib import Path

import click

from newshive import Article, Burst, Newshive, Story, ids
from newshive.cli import options
from newshive.cli.terminal import print_json, say


@click.command(short_help="Show a story, topic, burst or article.")
@click.argument("id")
@click.option("--all", "all_", is_flag=True, help="List all its articles or stories.")
@options.as_of
@options.as_json
@options.db
def show(id: str, all_: bool, as_of: str | None, as_json: bool, db: Path) -> None:
    """Show a story, topic or burst, or an article and why it is in its story.

    An ID looks like s12 (story), t3 (topic), b7 (burst) or a150 (article).
    """
    with Newshive(db, create=False) as news:
        found = news.get(id, as_of=as_of)
        if not isinstance(found, Article) and ids.parse(found.id) != ids.parse(id):
            say(f"{id} was merged into {found.id}.")
        if not as_json:
            from newshive.cli import pages

            pages.draw(news, found, None if all_ else 20, as_of)
        elif isinstance(found, Article):
            print_json(asdict(found) | {"explanation": news.explain(found.key, as_of=as_of)})
        elif isinstance(found, Burst):
            print_json(found)
        else:
            members = (
                [article.key for article in news.articles(story=found.id, as_of=as_of)]
                if isinstance(found, Story)
                else [
                    story.id
                    for story in news.stories(topic=found.id, since=None, muted=True, limit=None, as_of=as_of)
                ]
            )
            profile = news.story_profile if isinstance(found, Story) else news.topic_profile
            history = list(news.history(found.id, as_of=as_of))
            more = {"members": members, "history": history, "profile": profile(found.id, as_of=as_of)}
            print_json(asdict(found) | more)
