"""Whether a page is an article, and what it is if not."""

import re

from newshive.extract._blocks import Block
from newshive.extract._metadata import Metadata
from newshive.extract._records import NotArticle

_LEAST_TEXT = 60
_WALL_TEXT = 1500
"""A wall or an error has less to say than this."""

_ERROR_TITLE = re.compile(
    r"""(?:oops\W*|sorry\W*|error\W*|fehler\W*|erreur\W*|http\W*|[45]\d\d\W*|(?:page\W*)?not\ found|forbidden
    |access\ (?:to\ this\ page\ has\ been\ )?denied|just\ a\ moment|attention\ required
    |are\ you\ a\ (?:robot|human)
    |(?:service|page|site|content)\ (?:temporarily\ )?(?:unavailable|not\ available)|internal\ server\ error
    |bad\ gateway|too\ many\ requests
    |something\ went\ wrong|(?:under|down\ for)\ maintenance
    |seite\ nicht\ gefunden|page\ (?:introuvable|non\ trouvée)
    |p[áa]gina\ (?:no|não|non)\ (?:encontrada|trovata)
    |страница\ не\ найдена|页面不存在|ページが見つかりません){1,4}\W*(?:$|[-–—|:]\ )""",
    re.VERBOSE | re.IGNORECASE,
)
_NOTICES = {
    NotArticle.ERROR: r"""(?:page|article)\ (?:that\ )?you(?:\ are|\ were|.re)?\ (?:looking\ for|requested)
        |page\ (?:could\ not|cannot|can.t)\ be\ found|(?:enable|turn\ on)\ javascript|checking\ your\ browser
        |verify\ (?:that\ )?you\ are\ (?:a\ )?human|unusual\ (?:traffic|activity)\ from\ your
        |not\ available\ in\ your\ (?:country|region)|please\ try\ again\ later""",
    NotArticle.CONSENT_WALL: r"""\b(?:we|partners|site|website)\ uses?\ (?:\w+\ ){0,2}cookies
        |accept\ (?:all|cookies)
        |(?:cookie|privacy)\ (?:settings|policy|preferences|choices)|value\ your\ privacy|your\ consent
        |we\ and\ our\ (?:\d+\ )?partners|access\ information\ on\ a\ device
        |wir\ und\ unsere\ (?:\d+\ )?partner
        |(?:verwenden|nutzen|utilisons|utilizamos|usamos|utilizziamo|gebruiken)\ (?:\w+\ ){0,2}cookie
        |werbung\ und\ tracking|ihre\ (?:einwilligung|zustimmung)|votre\ consentement|[st]u\ consentimiento
        |используем\ (?:файлы\ )?cookie""",
    NotArticle.PAYWALL: r"""(?:subscribe|sign\ in|log\ in|register|sign\ up)\ (?:\w+\ ){0,3}
        to\ (?:continue|keep|read|unlock)
        |to\ (?:continue|keep)\ reading|already\ (?:a\ subscriber|a\ member|subscribed|have\ an\ account)
        |(?:for|to)\ (?:\w+\ )?subscribers(?:\ only|\.|$)|subscribers?.only|free\ articles?\b
        |unlimited\ (?:digital\ )?access|weiterlesen\ mit|jetzt\ weiterlesen|(?:bereits|schon|für)\ abonnent
        |réservée?\ aux\ abonnés|déjà\ abonné|(?:para|eres)\ suscriptor|para\ (?:seguir\ leyendo|assinantes)
        |riservato\ agli\ abbonati|有料会員|只限订户""",
}
_NOTICE_PATTERNS = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in _NOTICES.items()}
_FRONT = re.compile(r"//[^/]+/(?:index\.\w+|[a-z]{2}/?)?$")
_INDEX = re.compile(r"/(?:tags?|topics?|category|categories|sections?|authors?|themen|thema|page)/[^/]+/?$")


def judge(
    url: str | None, title: str, metadata: Metadata, blocks: list[Block], body: list[Block]
) -> NotArticle | None:
    size = sum(block.size for block in body)
    if size < _WALL_TEXT and _ERROR_TITLE.match(title):
        return NotArticle.ERROR
    if _is_listing(url or "", metadata, blocks, body):
        return NotArticle.LISTING
    if size >= _WALL_TEXT:
        return None
    # A wall's notice often stands just after the text, in a box that was left out as furniture.
    near = blocks
    if body:
        end = blocks.index(body[-1]) + 1
        near = body + blocks[end : end + 3]
    for kind, pattern in _NOTICE_PATTERNS.items():
        notices = [block for block in near if pattern.search(block.text.lower())]
        notice = sum(block.size for block in notices if block in body)
        # A wall may show the article's opening lines, and a whole article may end with a plea to subscribe.
        if notices and (notice > size / 3 or size - notice < 300):
            return kind
    if size < 500 and metadata.field("isAccessibleForFree").lower() == "false":
        return NotArticle.PAYWALL
    return NotArticle.EMPTY if size < _LEAST_TEXT else None


def _is_listing(url: str, metadata: Metadata, blocks: list[Block], body: list[Block]) -> bool:
    teasers = [at for at, block in enumerate(blocks) if block.linked > 0.8 and block.size >= 20]
    if len(teasers) < 3:
        return False
    # An article's paragraphs follow each other. On a listing, a linked headline leads each summary.
    in_body, run, longest = set(map(id, body)), 0, 0
    led = set(teasers)
    for at, block in enumerate(blocks):
        run = 0 if at in led else run + block.size * (id(block) in in_body)
        longest = max(longest, run)
    if _FRONT.search(url) or (_INDEX.search(url) and not metadata.declares_article):
        return longest < _WALL_TEXT
    if metadata.declares_article:
        return False
    return longest < (500 if len(teasers) >= 10 else 250)
