"""A first list of public feeds, for someone who has none."""

from newshive.extract import Subscription

STARTER = (
    Subscription("https://feeds.bbci.co.uk/news/world/rss.xml", "BBC News: World"),
    Subscription("https://www.theguardian.com/world/rss", "The Guardian: World"),
    Subscription("https://www.aljazeera.com/xml/rss/all.xml", "Al Jazeera"),
    Subscription("https://feeds.npr.org/1001/rss.xml", "NPR: News"),
    Subscription("https://rss.dw.com/rdf/rss-en-all", "DW"),
    Subscription("https://www.france24.com/en/rss", "France 24"),
    Subscription("https://feeds.skynews.com/feeds/rss/world.xml", "Sky News: World"),
    Subscription("https://rss.nytimes.com/services/xml/rss/nyt/World.xml", "The New York Times: World"),
)
